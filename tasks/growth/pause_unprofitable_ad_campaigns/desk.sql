CREATE TABLE desk.ad_controls (
    campaign_id BIGINT, state VARCHAR, daily_budget DECIMAL(18, 2), net_return DECIMAL(18, 2)
);

INSERT INTO desk.ad_controls (campaign_id, state, daily_budget)
SELECT campaign_id, CASE WHEN campaign_id % 10 = 0 THEN 'holdout' ELSE 'running' END, daily_budget
FROM ads_campaigns
WHERE DATE '2024-10-31' BETWEEN starts_on AND ends_on;
