# promtool test rules monitoring/alerts.test.yaml
rule_files: [alerts.yaml]

tests:
  - name: no quorum pages once for two hubs
    interval: 1m
    input_series:
      - {
          series: 'etcdhub_finding{instance="a",namespace="shop",cluster="db",context="east",type="healthy",severity="critical"}',
          values: _ 1+0x5,
        }
      - {
          series: 'etcdhub_finding{instance="b",namespace="shop",cluster="db",context="east",type="healthy",severity="critical"}',
          values: _ 1+0x5,
        }
    alert_rule_test:
      - { eval_time: 1m, alertname: EtcdhubClusterUnavailable }
      - { eval_time: 3m, alertname: EtcdhubFinding }
      - eval_time: 3m
        alertname: EtcdhubClusterUnavailable
        exp_alerts:
          - exp_labels: { namespace: shop, cluster: db, context: east, severity: critical }
            exp_annotations: { summary: shop/db has no quorum., remedy: etcdhub doctor shop/db }

  - name: a restart is no alert, and a member that stays down is
    interval: 1m
    input_series:
      - {
          series: 'etcdhub_finding{namespace="shop",cluster="rolls",type="healthy",severity="warning"}',
          values: 1 1 stale,
        }
      - { series: 'etcdhub_finding{namespace="shop",cluster="db",type="healthy",severity="warning"}', values: 1+0x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: EtcdhubMemberDown }
      - eval_time: 6m
        alertname: EtcdhubMemberDown
        exp_alerts:
          - exp_labels: { namespace: shop, cluster: db, severity: warning }
            exp_annotations: { summary: shop/db has a member down., remedy: etcdhub doctor shop/db }

  - name: a dead context is one alert, and a cluster that is lost elsewhere is another
    interval: 1m
    input_series:
      - { series: 'etcdhub_context_reachable{context="east"}', values: 0+0x10 }
      - { series: 'etcdhub_context_reachable{context="west"}', values: 1+0x10 }
      - {
          series: 'etcdhub_finding{namespace="shop",cluster="a",context="east",type="healthy",severity="unknown"}',
          values: 1+0x10,
        }
      - {
          series: 'etcdhub_finding{namespace="shop",cluster="b",context="east",type="healthy",severity="unknown"}',
          values: 1+0x10,
        }
      - {
          series: 'etcdhub_finding{namespace="shop",cluster="c",context="west",type="healthy",severity="unknown"}',
          values: 1+0x10,
        }
      - { series: 'etcdhub_cluster_observed_timestamp_seconds{namespace="shop",cluster="c"}', values: 0+60x10 }
      - series: 'etcdhub_finding{namespace="shop",cluster="a",context="east",type="backupcheck",severity="critical"}'
        values: 1+0x10
    alert_rule_test:
      - { eval_time: 8m, alertname: EtcdhubNotPolling }
      - { eval_time: 8m, alertname: EtcdhubFinding }
      - eval_time: 8m
        alertname: EtcdhubContextUnreachable
        exp_alerts:
          - exp_labels: { context: east, severity: critical }
            exp_annotations:
              summary: The hub cannot reach the context east, and so cannot see its clusters.
              remedy: etcdhub context list
      - eval_time: 8m
        alertname: EtcdhubClusterUnseen
        exp_alerts:
          - exp_labels: { namespace: shop, cluster: c, context: west, severity: warning }
            exp_annotations: { summary: The hub cannot see shop/c., remedy: etcdhub doctor shop/c }

  - name: a finding keeps its severity, and an unknown one is no alert
    interval: 1m
    input_series:
      - {
          series: 'etcdhub_finding{namespace="shop",cluster="db",type="consistency",severity="critical"}',
          values: 1+0x5,
        }
      - { series: 'etcdhub_finding{namespace="shop",cluster="db",type="disk",severity="unknown"}', values: 1+0x5 }
    alert_rule_test:
      - eval_time: 2m
        alertname: EtcdhubFinding
        exp_alerts:
          - exp_labels: { namespace: shop, cluster: db, type: consistency, severity: critical }
            exp_annotations: { summary: shop/db fails the inspection consistency., remedy: etcdhub doctor shop/db }

  - name: a poller that has stopped is one alert
    interval: 1m
    input_series:
      - { series: 'etcdhub_cluster_observed_timestamp_seconds{namespace="shop",cluster="db"}', values: 0+0x20 }
      - { series: 'etcdhub_finding{namespace="shop",cluster="db",type="healthy",severity="unknown"}', values: _ 1+0x20 }
    alert_rule_test:
      - { eval_time: 6m, alertname: EtcdhubClusterUnseen }
      - { eval_time: 15m, alertname: EtcdhubClusterUnseen }
      - eval_time: 8m
        alertname: EtcdhubNotPolling
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No cluster has been polled for five minutes.
              remedy: Look at the hub's log. With a poll interval above a minute, raise this rule's limit.

  - name: the hub is down only when every one is
    interval: 1m
    input_series:
      - { series: 'etcdhub_database_up{instance="a"}', values: 0+0x15 }
      - { series: 'etcdhub_database_up{instance="b"}', values: 1+0x5 stale }
    alert_rule_test:
      - { eval_time: 5m, alertname: EtcdhubDown }
      - eval_time: 10m
        alertname: EtcdhubDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No hub answers, or none reaches Postgres. etcd runs on, unwatched and without backups.
              remedy: Look at the hub's log.

  - name: late polls and a failing webhook
    interval: 1m
    input_series:
      - { series: 'etcdhub_poll_lag_seconds_bucket{instance="slow",le="5"}', values: 0+10x30 }
      - { series: 'etcdhub_poll_lag_seconds_bucket{instance="slow",le="10"}', values: 0+100x30 }
      - { series: 'etcdhub_poll_lag_seconds_bucket{instance="slow",le="+Inf"}', values: 0+100x30 }
      - { series: 'etcdhub_poll_lag_seconds_bucket{instance="well",le="5"}', values: 0+100x30 }
      - { series: 'etcdhub_poll_lag_seconds_bucket{instance="well",le="+Inf"}', values: 0+100x30 }
      - { series: 'etcdhub_notifications_total{instance="slow",result="failed"}', values: 0+1x30 }
      - { series: 'etcdhub_notifications_total{instance="well",result="failed"}', values: 0 1+0x29 }
      - { series: 'etcdhub_notifications_total{instance="well",result="sent"}', values: 0+1x30 }
    alert_rule_test:
      - eval_time: 20m
        alertname: EtcdhubPollsLate
        exp_alerts:
          - exp_labels: { instance: slow, severity: warning }
            exp_annotations:
              summary: The polls of slow begin more than 5 s late.
              remedy: Give the hub more CPU, or raise ETCDHUB_POLL_INTERVAL.
      - eval_time: 20m
        alertname: EtcdhubNotificationsFailing
        exp_alerts:
          - exp_labels: { instance: slow, severity: warning }
            exp_annotations: { summary: slow cannot notify its webhook., remedy: The hub's log has the cause. }
