# Written by "npm run generate" from monitoring/alerts.yaml. Do not edit.
# Every hub on a database serves the same figures for the fleet, so the rules take the maximum over them.
groups:
  - name: etcdhub-fleet
    rules:
      - alert: EtcdhubClusterUnavailable
        expr: max by (namespace, cluster, context) (etcdhub_finding{type="healthy", severity="critical"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.cluster }} has no quorum.'
          remedy: 'etcdhub doctor {{ $labels.namespace }}/{{ $labels.cluster }}'

      - alert: EtcdhubMemberDown
        expr: max by (namespace, cluster, context) (etcdhub_finding{type="healthy", severity="warning"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.cluster }} has a member down.'
          remedy: 'etcdhub doctor {{ $labels.namespace }}/{{ $labels.cluster }}'

      # Not for a dead context or a stopped poller, which have one alert each.
      - alert: EtcdhubClusterUnseen
        expr: |
          max by (namespace, cluster, context) (etcdhub_finding{type="healthy", severity="unknown"})
          unless on (context) min_over_time(etcdhub_context_reachable[5m]) == 0
          unless on () time() - max(etcdhub_cluster_observed_timestamp_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The hub cannot see {{ $labels.namespace }}/{{ $labels.cluster }}.'
          remedy: 'etcdhub doctor {{ $labels.namespace }}/{{ $labels.cluster }}'

      # An inspection has already waited as long as its fault needs. Backups get an hour after their context's outage.
      - alert: EtcdhubFinding
        expr: |
          max by (namespace, cluster, context, type, severity) (etcdhub_finding{type!="healthy", severity=~"warning|critical"})
          unless on (namespace, cluster, type)
            (etcdhub_finding{type="backupcheck"} and on (context) min_over_time(etcdhub_context_reachable[1h]) == 0)
        for: 1m
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.cluster }} fails the inspection {{ $labels.type }}.'
          remedy: 'etcdhub doctor {{ $labels.namespace }}/{{ $labels.cluster }}'

      - alert: EtcdhubContextUnreachable
        expr: max by (context) (etcdhub_context_reachable) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'The hub cannot reach the context {{ $labels.context }}, and so cannot see its clusters.'
          remedy: etcdhub context list

  - name: etcdhub-hub
    rules:
      - alert: EtcdhubDown
        expr: absent(etcdhub_database_up == 1)
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No hub answers, or none reaches Postgres. etcd runs on, unwatched and without backups.
          remedy: Look at the hub's log.

      - alert: EtcdhubNotPolling
        expr: time() - max(etcdhub_cluster_observed_timestamp_seconds) > 300
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No cluster has been polled for five minutes.
          remedy: Look at the hub's log. With a poll interval above a minute, raise this rule's limit.

      - alert: EtcdhubPollsLate
        expr: histogram_quantile(0.99, sum by (le, instance) (rate(etcdhub_poll_lag_seconds_bucket[5m]))) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The polls of {{ $labels.instance }} begin more than 5 s late.'
          remedy: Give the hub more CPU, or raise ETCDHUB_POLL_INTERVAL.

      - alert: EtcdhubNotificationsFailing
        expr: sum by (instance) (increase(etcdhub_notifications_total{result!="sent"}[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot notify its webhook.'
          remedy: The hub's log has the cause.
