# Put the hub's ETCDHUB_METRICS_TOKEN in the file "token", beside this one.
rule_files: [alerts.yaml]

scrape_configs:
  - job_name: hub
    honor_labels: true
    authorization: { credentials_file: token }
    static_configs: [{ targets: ['127.0.0.1:8420'] }]

  - job_name: members
    authorization: { credentials_file: token }
    http_sd_configs:
      - url: http://127.0.0.1:8420/api/v1/prometheus/targets
        authorization: { credentials_file: token }
