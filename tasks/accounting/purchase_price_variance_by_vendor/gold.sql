WITH matched AS (
    -- A credit note's lines point to receipts too.
    SELECT
        i.vendor_id,
        i.invoice_id,
        count(*) AS lines,
        count(*) FILTER (WHERE l.amount <> r.quantity * o.unit_price) AS lines_with_variance,
        sum(r.quantity * o.unit_price) AS accrued,
        sum(l.quantity * (l.unit_price - o.unit_price)) AS price_variance,
        sum((l.quantity - r.quantity) * o.unit_price) AS quantity_variance
    FROM ap_invoices AS i
    JOIN ap_invoice_lines AS l ON l.invoice_id = i.invoice_id
    JOIN ap_receipts AS r ON r.receipt_id = l.receipt_id
    JOIN ap_purchase_order_lines AS o ON o.order_line_id = r.order_line_id
    WHERE i.document_type = 'invoice' AND i.entered_at < TIMESTAMP '2025-01-01 09:00:00'
    GROUP BY i.vendor_id, i.invoice_id
),

settled AS (
    SELECT
        m.*,
        coalesce(-c.total, 0) AS credited,
        m.invoice_id IN (SELECT invoice_id FROM ap_payments WHERE paid_at < TIMESTAMP '2025-01-01 09:00:00') AS is_paid
    FROM matched AS m
    LEFT JOIN ap_invoices AS c ON c.credited_invoice_id = m.invoice_id
)

SELECT
    vendor_id,
    sum(lines) AS matched_lines,
    sum(lines_with_variance) AS lines_with_variance,
    sum(accrued) AS accrued,
    sum(price_variance) AS price_variance,
    sum(quantity_variance) AS quantity_variance,
    sum(credited) AS credited,
    sum(CASE WHEN is_paid THEN price_variance + quantity_variance - credited ELSE 0 END) AS overpaid
FROM settled
GROUP BY vendor_id
