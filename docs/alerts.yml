# Example Prometheus rules. They assume a scrape job named `tillbook`. The gauges describe the shared database,
# so every process reports the same value and the rules take the maximum.
groups:
  - name: tillbook
    rules:
      - alert: TillbookDown
        expr: absent(up{job="tillbook"} == 1)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No Tillbook process answers. }
      - alert: TillbookDatabaseDown
        expr: tillbook_database_up == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "A process cannot reach PostgreSQL, and answers the stores with 503." }
      - alert: TillbookDeliveriesFailing
        expr: sum by (store) (rate(tillbook_deliveries_total{outcome="failed"}[5m])) > 0
        for: 10m
        labels: { severity: page }
        annotations: { summary: "Notifications are not being stored. Check the disk, and the store's key or OCSP service." }
      - alert: TillbookStreamSetAside
        expr: max(tillbook_set_aside_streams) > 0
        labels: { severity: page }
        annotations: { summary: "A stream cannot be folded. Its customer's spends, payout runs and month closes are refused." }
      - alert: TillbookRebuildNeeded
        expr: max(tillbook_rebuild_needed) > 0
        labels: { severity: page }
        annotations: { summary: "A projection was emptied, so reads and commands get 503. Run `tillbook rebuild`." }
      - alert: TillbookProjectorBehind
        expr: max(tillbook_projector_lag_seconds) > 60
        for: 5m
        labels: { severity: page }
        annotations: { summary: Balances and access are more than a minute behind the log. }
      - alert: TillbookJobsStuck
        expr: max(tillbook_job_age_seconds) > 3600
        labels: { severity: ticket }
        annotations: { summary: A job has waited an hour. Google refunds a purchase that is not acknowledged in three days. }
      - alert: TillbookStoreCallsFailing
        expr: >
          sum by (store) (rate(tillbook_store_calls_total{outcome="failed"}[15m]))
          / sum by (store) (rate(tillbook_store_calls_total[15m])) > 0.5
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: "Most calls to a store fail. Run `tillbook doctor`." }
      - alert: TillbookDeliveriesRefused
        expr: >
          sum by (store) (rate(tillbook_deliveries_total{outcome="refused"}[15m]))
          / sum by (store) (rate(tillbook_deliveries_total[15m])) > 0.5
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: Most notifications are refused. The log names the check that fails. }
      - alert: TillbookEventsUnreadable
        expr: max(tillbook_unreadable_events) > 0
        labels: { severity: ticket }
        annotations: { summary: A store has sent something that this release cannot read. See /v1/attention. }
      - alert: TillbookWorkGivenUp
        expr: max(tillbook_given_up_jobs) > 0
        labels: { severity: ticket }
        annotations: { summary: A call to a store or an endpoint was given up. See /v1/attention. }
      - alert: TillbookRefundRequestNearDeadline
        expr: max(tillbook_refund_requests_near_deadline) > 0
        labels: { severity: ticket }
        annotations: { summary: An unanswered refund request has under two hours left. }
