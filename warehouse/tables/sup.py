"""Support: tickets from customers, couriers and stores, and what was done about them."""

from fiveboro.warehouse.schema.table import Code, Date, Dollars, Int, Ref, Text, Utc, table

TEAMS = "customer_care escalations retention courier_care store_care"
CHANNELS = "chat phone email"
TOPICS = (
    "late missing_item wrong_item food_quality never_arrived cancellation order_status billing promotion account "
    "store_wait customer_unreachable courier_pay courier_late tablet menu"
)

AGENTS = table(
    "sup_agents",
    "a support agent, who works for a contractor and is not an employee",
    key="agent_id",
    recorded="started_on",
    agent_id=Int("The agent"),
    display_name=Text("The name shown to those whom they help"),
    team=Code("Their team", TEAMS),
    site=Code("Where they work", "albany manila bogota remote"),
    shift=Code("Their usual eight hours, from 07:00, 15:00 or 23:00 in New York", "day evening night"),
    started_on=Date("Their first day"),
)

SLA_POLICIES = table(
    "sup_sla_policies",
    "a channel's response targets from a date",
    key="channel effective_from",
    recorded="effective_from",
    channel=Code("The channel", CHANNELS),
    effective_from=Date("The first business day of the tickets that it covers"),
    wait_target_seconds=Int("The longest wait for an agent"),
    close_target_minutes=Int("The longest time from opening to the first close"),
)

TICKETS = table(
    "sup_tickets",
    "a ticket from a customer, courier or store, as it was opened",
    key="ticket_id",
    recorded="opened_at",
    ticket_id=Int("The ticket"),
    requester_type=Code("Who asked for help", "account courier store"),
    requester_id=Int("Their id in cust_accounts, cour_couriers or mer_stores"),
    order_id=Ref("ord_orders", "The order", null="if it is about none"),
    topic=Code("What it is about", TOPICS),
    channel=Code("How it reached us", CHANNELS),
    opened_at=Utc("When it was opened"),
)

TICKET_EVENTS = table(
    "sup_ticket_events",
    "an assignment, transfer, close or reopening",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The event"),
    ticket_id=Ref("sup_tickets", "The ticket"),
    event_type=Code("What happened", "assigned transferred closed reopened"),
    agent_id=Ref("sup_agents", "Who received or closed the ticket", null="for a reopening"),
    occurred_at=Utc("When it happened"),
)

MESSAGES = table(
    "sup_messages",
    "a message on a ticket, or a line of a call's transcript",
    key="message_id",
    recorded="sent_at",
    message_id=Int("The message"),
    ticket_id=Ref("sup_tickets", "The ticket"),
    sender=Code("Who sent it", "requester bot agent"),
    agent_id=Ref("sup_agents", "The agent", null="unless one sent it"),
    body=Text("Its text, as typed or transcribed"),
    sent_at=Utc("When it was sent"),
)

TICKET_ITEMS = table(
    "sup_ticket_items",
    "an order line complained about",
    key="ticket_id line_id",
    recorded="reported_at",
    ticket_id=Ref("sup_tickets", "The ticket"),
    line_id=Ref("ord_lines", "The line"),
    quantity=Int("How many of its units"),
    reported_at=Utc("When it was reported"),
)

RESOLUTIONS = table(
    "sup_resolutions",
    "the decision on a complaint",
    key="resolution_id",
    recorded="resolved_at",
    resolution_id=Int("The decision"),
    ticket_id=Ref("sup_tickets", "The ticket"),
    order_id=Ref("ord_orders", "The order, which has one decision at most"),
    agent_id=Ref("sup_agents", "Who decided"),
    remedy=Code("What the customer got", "refund credit redelivery denied"),
    amount=Dollars("The refund or credit granted", null="for a redelivery or a denial"),
    resolved_at=Utc("When it was decided"),
)

SURVEYS = table(
    "sup_surveys",
    "a satisfaction survey answered after a ticket's first close",
    key="ticket_id",
    recorded="answered_at",
    ticket_id=Ref("sup_tickets", "The ticket"),
    agent_id=Ref("sup_agents", "The agent who closed it"),
    score=Int("From 1 for very dissatisfied to 5 for very satisfied"),
    answered_at=Utc("When it was answered"),
)
