# Prometheus alert rules for Solocron. They take each scrape job, the label `job`, for one namespace.
# A Solocron job is the label `job_name`.
groups:
  - name: solocron-jobs
    rules:
      - alert: SolocronJobBroken
        expr: max by (job, job_name, health) (solocron_job_health{health=~"unserved|stuck|failing|overdue"}) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job_name }} is {{ $labels.health }}; run `solocron why {{ $labels.job_name }}`"

      - alert: SolocronJobHeldUp
        expr: max by (job, job_name, health) (solocron_job_health{health=~"blocked|slow"}) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job_name }} is {{ $labels.health }}; run `solocron why {{ $labels.job_name }}`"

      - alert: SolocronFiringsDropped
        expr: sum by (job, job_name) (increase(solocron_runs_total{outcome=~"lost|missed"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Firings of {{ $labels.job_name }} were lost or missed; run `solocron runs {{ $labels.job_name }}`"

      - alert: SolocronQueueStalled
        expr: max by (job, job_name) (solocron_job_queue_age_seconds) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A run of {{ $labels.job_name }} has waited over an hour; run `solocron why {{ $labels.job_name }}`"

  - name: solocron-cluster
    rules:
      - alert: SolocronNoNodeReady
        # The second half holds when no node answers at all.
        expr: >-
          max by (job) (solocron_ready) == 0
          or (group by (job) (max_over_time(solocron_ready[1d])) unless group by (job) (solocron_ready))
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No node can start a run; run `solocron doctor`"

      - alert: SolocronEverythingPaused
        expr: max by (job) (solocron_cluster_paused) == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "Every job has been paused for an hour; `solocron resume --all` ends that"

      - alert: SolocronAlertsUndelivered
        expr: max by (job) (solocron_cluster_undelivered_alerts) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "A notify target is not getting its alerts; run `solocron status`"

  - name: solocron-nodes
    rules:
      - alert: SolocronNodeDown
        expr: up == 0 and on (job, instance) max_over_time(solocron_ready[1d])
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The node at {{ $labels.instance }} does not answer; run `solocron nodes`"

      - alert: SolocronNodeCutOff
        expr: solocron_cluster_state_known == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The node at {{ $labels.instance }} cannot read Redis; its log says why"

      - alert: SolocronReloadRejected
        expr: solocron_reload_rejected == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The node at {{ $labels.instance }} rejected its job files; run `solocron nodes`"
