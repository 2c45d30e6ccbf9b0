# For `promtool test rules`. Each rule is shown to fire, and to stay quiet where nothing is wrong.
rule_files: [../../../resources/monitoring/alerts.yml]
evaluation_interval: 1m

tests:
  - name: one alert for a job, however many nodes report it, and none once it is well
    interval: 1m
    input_series:
      - { series: 'solocron_job_health{job="s", instance="a", job_name="report", health="stuck"}', values: 1x20 stale }
      - { series: 'solocron_job_health{job="s", instance="b", job_name="report", health="stuck"}', values: 1x20 stale }
      - { series: 'solocron_job_health{job="s", instance="a", job_name="mail", health="blocked"}', values: 1x20 stale }
      - { series: 'solocron_job_health{job="s", instance="a", job_name="deployed", health="unserved"}', values: _x13 1 1 stale }
    alert_rule_test:
      - eval_time: 15m
        alertname: SolocronJobBroken
        exp_alerts:
          - exp_labels: { job: s, job_name: report, health: stuck, severity: critical }
            exp_annotations: { summary: "report is stuck; run `solocron why report`" }
      - eval_time: 15m
        alertname: SolocronJobHeldUp
        exp_alerts:
          - exp_labels: { job: s, job_name: mail, health: blocked, severity: warning }
            exp_annotations: { summary: "mail is blocked; run `solocron why mail`" }
      - { eval_time: 22m, alertname: SolocronJobBroken }
      - { eval_time: 22m, alertname: SolocronJobHeldUp }

  - name: the first missed firing counts, and neither a restart nor a skip does
    interval: 1m
    input_series:
      - { series: 'solocron_runs_total{job="s", instance="a", job_name="report", outcome="missed"}', values: 0x4 1x30 0x9 }
      - { series: 'solocron_runs_total{job="s", instance="a", job_name="poll", outcome="skipped"}', values: 0+5x45 }
    alert_rule_test:
      - eval_time: 6m
        alertname: SolocronFiringsDropped
        exp_alerts:
          - exp_labels: { job: s, job_name: report, severity: warning }
            exp_annotations: { summary: "Firings of report were lost or missed; run `solocron runs report`" }
      - { eval_time: 40m, alertname: SolocronFiringsDropped }

  - name: a queue that stands still, beside one that moves
    interval: 1m
    input_series:
      - { series: 'solocron_job_queue_age_seconds{job="s", instance="a", job_name="export"}', values: 0+60x70 }
      - { series: 'solocron_job_queue_age_seconds{job="s", instance="a", job_name="busy"}', values: 300x70 }
    alert_rule_test:
      - { eval_time: 60m, alertname: SolocronQueueStalled }
      - eval_time: 70m
        alertname: SolocronQueueStalled
        exp_alerts:
          - exp_labels: { job: s, job_name: export, severity: warning }
            exp_annotations: { summary: "A run of export has waited over an hour; run `solocron why export`" }

  - name: one node is drained, then the other cannot claim, then both are gone
    interval: 1m
    input_series:
      - { series: 'solocron_ready{job="s", instance="a"}', values: 0x20 stale }
      - { series: 'solocron_ready{job="s", instance="b"}', values: 1x10 0x9 stale }
      - { series: 'up{job="s", instance="b"}', values: 1x20 0x20 }
      - { series: 'up{job="another-program", instance="c"}', values: 0x40 }
    alert_rule_test:
      - { eval_time: 10m, alertname: SolocronNoNodeReady }
      - eval_time: 15m
        alertname: SolocronNoNodeReady
        exp_alerts: &no_node
          - exp_labels: { job: s, severity: critical }
            exp_annotations: { summary: "No node can start a run; run `solocron doctor`" }
      - { eval_time: 35m, alertname: SolocronNoNodeReady, exp_alerts: *no_node }
      - { eval_time: 23m, alertname: SolocronNodeDown }
      - eval_time: 35m
        alertname: SolocronNodeDown
        exp_alerts:
          - exp_labels: { job: s, instance: b, severity: warning }
            exp_annotations: { summary: "The node at b does not answer; run `solocron nodes`" }

  - name: what stays wrong until a person acts
    interval: 1m
    input_series:
      - { series: 'solocron_cluster_paused{job="s", instance="a"}', values: 0x9 1x70 }
      - { series: 'solocron_cluster_undelivered_alerts{job="s", instance="a"}', values: 0x9 2x70 }
      - { series: 'solocron_reload_rejected{job="s", instance="a"}', values: 0x9 1x70 }
      - { series: 'solocron_cluster_state_known{job="s", instance="a"}', values: 1x80 }
      - { series: 'solocron_cluster_state_known{job="s", instance="b"}', values: 1x9 0x70 }
    alert_rule_test:
      - { eval_time: 60m, alertname: SolocronEverythingPaused }
      - { eval_time: 12m, alertname: SolocronAlertsUndelivered }
      - { eval_time: 12m, alertname: SolocronReloadRejected }
      - { eval_time: 12m, alertname: SolocronNodeCutOff }
      - eval_time: 75m
        alertname: SolocronEverythingPaused
        exp_alerts:
          - exp_labels: { job: s, severity: warning }
            exp_annotations: { summary: "Every job has been paused for an hour; `solocron resume --all` ends that" }
      - eval_time: 20m
        alertname: SolocronAlertsUndelivered
        exp_alerts:
          - exp_labels: { job: s, severity: critical }
            exp_annotations: { summary: "A notify target is not getting its alerts; run `solocron status`" }
      - eval_time: 20m
        alertname: SolocronReloadRejected
        exp_alerts:
          - exp_labels: { job: s, instance: a, severity: warning }
            exp_annotations: { summary: "The node at a rejected its job files; run `solocron nodes`" }
      - eval_time: 20m
        alertname: SolocronNodeCutOff
        exp_alerts:
          - exp_labels: { job: s, instance: b, severity: warning }
            exp_annotations: { summary: "The node at b cannot read Redis; its log says why" }

  - name: the manual's query for the time without a success
    interval: 1m
    input_series:
      - { series: 'solocron_last_success_timestamp_seconds{instance="a", job_name="report"}', values: 300x10 }
      - { series: 'solocron_last_success_timestamp_seconds{instance="b", job_name="report"}', values: 540x10 }
      - { series: 'solocron_last_success_timestamp_seconds{instance="a", job_name="new"}', values: 0x10 }
      - { series: 'solocron_job_defined_timestamp_seconds{instance="a", job_name="report"}', values: 10x10 }
      - { series: 'solocron_job_defined_timestamp_seconds{instance="a", job_name="new"}', values: 400x10 }
    promql_expr_test:
      - expr: time() - max by (job_name) (solocron_last_success_timestamp_seconds > 0 or solocron_job_defined_timestamp_seconds)
        eval_time: 10m
        exp_samples:
          - { labels: '{job_name="report"}', value: 60 }
          - { labels: '{job_name="new"}', value: 200 }
