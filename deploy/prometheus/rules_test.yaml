# promtool test rules rules_test.yaml
rule_files: [rules.yaml]

tests:
  - name: drift carries the target's labels, and its text reads well
    interval: 1m
    input_series:
      - {series: 'netdrift_build_info{job="netdrift"}', values: 1x30}
      - {series: 'netdrift_target_info{job="netdrift", instance="a", target="r1", platform="iosxe", site="ams"}', values: 1x30}
      - {series: 'netdrift_findings{job="netdrift", instance="a", target="r1", kind="stale", cause="device", status="open"}', values: 1x15 0x15}
      - {series: 'netdrift_findings{job="netdrift", instance="a", target="r1", kind="changed", cause="device", status="open"}', values: 2x15 0x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: NetdriftDeviceDrift, exp_alerts: []}
      - eval_time: 10m
        alertname: NetdriftDeviceDrift
        exp_alerts:
          - exp_labels: {job: netdrift, target: r1, platform: iosxe, site: ams, severity: critical}
            exp_annotations:
              summary: A device was changed outside Terraform.
              description: "r1 moved away from an unchanged intent (findings: 3)."
              runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftdevicedrift
      - {eval_time: 22m, alertname: NetdriftDeviceDrift, exp_alerts: []}

  - name: cause and status decide the alert, and a silenced finding raises none
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x70}
      - {series: 'netdrift_target_info{target="apply"}', values: 1x70}
      - {series: 'netdrift_target_info{target="initial"}', values: 1x70}
      - {series: 'netdrift_target_info{target="pending"}', values: 1x70}
      - {series: 'netdrift_target_info{target="absorbed"}', values: 1x70}
      - {series: 'netdrift_target_info{target="silenced"}', values: 1x70}
      - {series: 'netdrift_target_info{target="capped"}', values: 1x70}
      - {series: 'netdrift_findings{target="apply", cause="apply", status="open"}', values: 1x70}
      - {series: 'netdrift_findings{target="initial", cause="initial", status="open"}', values: 1x70}
      - {series: 'netdrift_findings{target="pending", cause="pending", status="open"}', values: 1x70}
      - {series: 'netdrift_findings{target="absorbed", cause="device", status="absorbed"}', values: 1x70}
      - {series: 'netdrift_findings{target="silenced", cause="device", status="silenced"}', values: 1x70}
      - {series: 'netdrift_findings_capped{target="capped"}', values: 40x70}
    promql_expr_test:
      - expr: &firing group by (alertname, severity, target, intent) (ALERTS{alertstate="firing"})
        eval_time: 0m
        exp_samples:
          - &apply {value: 1, labels: '{alertname="NetdriftIncompleteApply", severity="warning", target="apply"}'}
          - &initial {value: 1, labels: '{alertname="NetdriftInitialDrift", severity="warning", target="initial"}'}
          - &absorbed {value: 1, labels: '{alertname="NetdriftAbsorbedDrift", severity="warning", target="absorbed"}'}
          - &capped {value: 1, labels: '{alertname="NetdriftFindingsCapped", severity="warning", target="capped"}'}
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - *apply
          - *initial
          - *absorbed
          - *capped
          - {value: 1, labels: '{alertname="NetdriftPendingChange", severity="info", target="pending"}'}

  - name: a critical finding pages at once and only once, and an info finding never does
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x70}
      - {series: 'netdrift_target_info{target="critical"}', values: 1x70}
      - {series: 'netdrift_target_info{target="info"}', values: 1x70}
      - {series: 'netdrift_target_info{target="silenced"}', values: 1x70}
      - {series: 'netdrift_findings{target="critical", cause="device", status="open", severity="critical"}', values: 1x70}
      - {series: 'netdrift_findings{target="critical", cause="device", status="absorbed", severity="critical"}', values: 1x70}
      - {series: 'netdrift_findings{target="info", cause="device", status="open", severity="info"}', values: 1x70}
      - {series: 'netdrift_findings{target="info", cause="initial", status="open", severity="info"}', values: 1x70}
      - {series: 'netdrift_findings{target="info", cause="apply", status="absorbed", severity="info"}', values: 1x70}
      - {series: 'netdrift_findings{target="silenced", cause="device", status="silenced", severity="critical"}', values: 1x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples:
          - &critical {value: 1, labels: '{alertname="NetdriftCriticalDrift", severity="critical", target="critical"}'}
      - {expr: *firing, eval_time: 70m, exp_samples: [*critical]}

  - name: a target that moves between instances stays one alert, and is counted once
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x20}
      - {series: 'netdrift_target_info{instance="a", pod="a", target="r1"}', values: 1x6 stale}
      - {series: 'netdrift_target_info{instance="b", pod="b", target="r1"}', values: _x6 1x14}
      - {series: 'netdrift_findings{instance="a", pod="a", target="r1", cause="device", status="open"}', values: 1x6 stale}
      - {series: 'netdrift_findings{instance="b", pod="b", target="r1", cause="device", status="open"}', values: _x6 1x14}
    promql_expr_test:
      - expr: ALERTS
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertname="NetdriftDeviceDrift", alertstate="firing", severity="critical", target="r1"}'}

  - name: a dead daemon is announced before its drift alerts end
    interval: 1m
    input_series:
      - {series: 'up{job="netdrift", instance="a"}', values: 1x4 0x15}
      - {series: 'netdrift_build_info{job="netdrift"}', values: 1x4 stale}
      - {series: 'netdrift_target_info{job="netdrift", target="apply"}', values: 1x4 stale}
      - {series: 'netdrift_findings{job="netdrift", target="apply", cause="apply", status="open"}', values: 1x4 stale}
    promql_expr_test:
      - {expr: *firing, eval_time: 7m, exp_samples: [*apply]}
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - *apply
          - &down {value: 1, labels: '{alertname="NetdriftDown", severity="critical"}'}
      - {expr: count(ALERTS), eval_time: 15m, exp_samples: [{value: 1, labels: "{}"}]}

  - name: a daemon that leaves service discovery is missed too
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x4 stale}
    promql_expr_test:
      - {expr: *firing, eval_time: 8m, exp_samples: [*down]}

  - name: a missed scrape and a short outage raise nothing
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1 1 _ _ 1x20}
      - {series: 'netdrift_target_info{target="r1"}', values: 1 1 _ _ 1x20}
      - {series: 'netdrift_target_readable{target="r1"}', values: 1 1 _ _ 0 0 0 1x17}
      - {series: 'netdrift_intent_up{intent="core"}', values: 1 1 _ _ 0 0 0 1x17}
      - {series: netdrift_nats_up, values: 1 1 _ _ 0 0 0 1x17}
      - {series: netdrift_events_pending, values: 3x24}
      - {series: netdrift_events_published_total, values: 0+10x24}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: whatever netdrift cannot see is an alert
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x70}
      - {series: 'netdrift_target_info{target="down"}', values: 1x70}
      - {series: 'netdrift_target_info{target="stalled"}', values: 1x70}
      - {series: 'netdrift_target_info{target="fresh"}', values: 1x70}
      - {series: 'netdrift_target_readable{target="down"}', values: 0x70}
      - {series: 'netdrift_target_readable{target="stalled"}', values: 1x70}
      - {series: 'netdrift_target_readable{target="fresh"}', values: 1x70}
      - {series: 'netdrift_target_last_read_timestamp_seconds{target="down"}', values: 0x70}
      - {series: 'netdrift_target_last_read_timestamp_seconds{target="stalled"}', values: 0x70}
      - {series: 'netdrift_target_last_read_timestamp_seconds{target="fresh"}', values: 0+60x70}
      - {series: 'netdrift_conflicts{target="fresh"}', values: 2x70}
      - {series: 'netdrift_intent_up{intent="core"}', values: 0x70}
      - {series: 'netdrift_intent_unassigned_resources{intent="edge"}', values: 4x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples:
          - {value: 1, labels: '{alertname="NetdriftTargetUnknown", severity="warning", target="down"}'}
          - {value: 1, labels: '{alertname="NetdriftTargetStalled", severity="warning", target="stalled"}'}
          - {value: 1, labels: '{alertname="NetdriftIntentConflict", severity="warning", target="fresh"}'}
          - {value: 1, labels: '{alertname="NetdriftIntentUnreadable", severity="warning", intent="core"}'}
          - {value: 1, labels: '{alertname="NetdriftResourcesUnassigned", severity="info", intent="edge"}'}

  - name: a target of which nothing is compared is an alert, and one with only a baseline a note
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x70}
      - {series: 'netdrift_target_info{target="nothing"}', values: 1x70}
      - {series: 'netdrift_target_readable{target="nothing"}', values: 1x70}
      - {series: 'netdrift_target_compared{target="nothing"}', values: 0x70}
      - {series: 'netdrift_target_up{target="nothing"}', values: 0x70}
      - {series: 'netdrift_resources{target="nothing", coverage="checked"}', values: 0x70}
      - {series: 'netdrift_target_info{target="baseline"}', values: 1x70}
      - {series: 'netdrift_target_compared{target="baseline"}', values: 1x70}
      - {series: 'netdrift_target_up{target="baseline"}', values: 1x70}
      - {series: 'netdrift_resources{target="baseline", coverage="checked"}', values: 0x70}
      - {series: 'netdrift_target_info{target="declared"}', values: 1x70}
      - {series: 'netdrift_target_up{target="declared"}', values: 1x70}
      - {series: 'netdrift_resources{target="declared", coverage="checked"}', values: 5x70}
      - {series: 'netdrift_resources{target="declared", coverage="skipped"}', values: 0x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples:
          - {value: 1, labels: '{alertname="NetdriftTargetNotCompared", severity="warning", target="nothing"}'}
          - {value: 1, labels: '{alertname="NetdriftTargetWithoutIntent", severity="info", target="baseline"}'}

  - name: a run of changes is a note
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x20}
      - {series: 'netdrift_target_info{target="restored"}', values: 1x20}
      - {series: 'netdrift_target_info{target="busy"}', values: 1x20}
      - {series: 'netdrift_changes_total{target="restored"}', values: 0x5 200x14}
      - {series: 'netdrift_changes_total{target="busy"}', values: 0+1x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: [{value: 1, labels: '{alertname="NetdriftManyChanges", severity="info", target="restored"}'}]}

  - name: a history that cannot be written
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x20}
      - {series: netdrift_history_up, values: 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: [{value: 1, labels: '{alertname="NetdriftHistoryBehind", severity="warning"}'}]}

  - name: an inventory that cannot be read
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x35}
      - {series: netdrift_inventory_up, values: 0x35}
    promql_expr_test:
      - {expr: *firing, eval_time: 29m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: [{value: 1, labels: '{alertname="NetdriftInventoryDown", severity="warning"}'}]}

  - name: the daemon's own faults
    interval: 1m
    input_series:
      - {series: netdrift_build_info, values: 1x10}
      - {series: 'netdrift_nats_up{instance="disconnected"}', values: 0x10}
      - {series: 'netdrift_events_pending{instance="refused"}', values: 7x10}
      - {series: 'netdrift_events_published_total{instance="refused"}', values: 50x10}
      - {series: 'netdrift_events_dropped_total{instance="a"}', values: 0 0 3x8}
      - {series: 'netdrift_remediation_outcomes_total{instance="refused", outcome="failed"}', values: 0 0 1x8}
      - {series: 'netdrift_remediation_outcomes_total{instance="a", outcome="fixed"}', values: 0 0 1x8}
      - {series: 'netdrift_store_damaged_total{instance="a"}', values: 1x10}
      - {series: 'netdrift_receiver_up{instance="a", receiver="chat"}', values: 0x10}
      - {series: 'netdrift_store_up{instance="a"}', values: 0x10}
      - {series: 'netdrift_config_last_reload_successful{instance="a"}', values: 0x10}
    promql_expr_test:
      - expr: group by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="NetdriftEventsUndelivered", severity="critical", instance="disconnected"}'}
          - {value: 1, labels: '{alertname="NetdriftEventsUndelivered", severity="critical", instance="refused"}'}
          - {value: 1, labels: '{alertname="NetdriftEventsDropped", severity="warning", instance="a"}'}
          - {value: 1, labels: '{alertname="NetdriftReceiverFailing", severity="warning", instance="a"}'}
          - {value: 1, labels: '{alertname="NetdriftStoreDown", severity="critical", instance="a"}'}
          - {value: 1, labels: '{alertname="NetdriftReloadFailed", severity="warning", instance="a"}'}
          - {value: 1, labels: '{alertname="NetdriftRemediationGaveUp", severity="warning", instance="refused"}'}
          - {value: 1, labels: '{alertname="NetdriftStoreDamaged", severity="info", instance="a"}'}
