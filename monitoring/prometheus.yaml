# The file etcdhub-token holds the hub's ETCDHUB_METRICS_TOKEN.
rule_files: [alerts.yaml]

scrape_configs:
  - job_name: hub
    honor_labels: true
    authorization: { type: Bearer, credentials_file: /etc/prometheus/etcdhub-token }
    static_configs: [{ targets: ['127.0.0.1:8420'] }]

  - job_name: members
    authorization: { type: Bearer, credentials_file: /etc/prometheus/etcdhub-token }
    http_sd_configs:
      - url: http://127.0.0.1:8420/api/v1/prometheus/targets
        authorization: { type: Bearer, credentials_file: /etc/prometheus/etcdhub-token }
