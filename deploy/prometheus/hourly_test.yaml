# promtool test rules hourly_test.yaml
# These tests span more than a day, so their rules are evaluated only once an hour.
rule_files: [rules.yaml]
evaluation_interval: 1h

tests:
  - name: unsaved configuration is an alert after a day without a save
    interval: 1h
    input_series:
      - {series: netdrift_build_info, values: 1x25}
      - {series: 'netdrift_target_info{target="unsaved"}', values: 1x25}
      - {series: 'netdrift_target_info{target="saved"}', values: 1x25}
      - {series: 'netdrift_target_unsaved{target="unsaved"}', values: 1x25}
      - {series: 'netdrift_target_unsaved{target="saved"}', values: 1x10 0 1x13}
    promql_expr_test:
      - expr: &firing group by (alertname, severity, target) (ALERTS{alertstate="firing"})
        eval_time: 23h
        exp_samples: []
      - {expr: *firing, eval_time: 24h, exp_samples: [{value: 1, labels: '{alertname="NetdriftConfigUnsaved", severity="warning", target="unsaved"}'}]}
