# Code generated from deploy/prometheus/rules.yaml by go generate ./deploy. DO NOT EDIT.
apiVersion: 1
groups:
  - name: netdrift-drift
    folder: netdrift
    interval: 1m
    rules:
      - uid: netdriftcriticaldrift
        title: NetdriftCriticalDrift
        condition: B
        for: 0s
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: critical
        annotations:
          description: '{{ .Labels.target }} has drifted in a guarded area (findings:
            {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftcriticaldrift
          summary: Users, secrets or management access have changed on a device.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, cause, status) (netdrift_findings{status!="silenced", severity="critical"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftdevicedrift
        title: NetdriftDeviceDrift
        condition: B
        for: 10m
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: critical
        annotations:
          description: '{{ .Labels.target }} moved away from an unchanged intent (findings:
            {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftdevicedrift
          summary: A device was changed outside Terraform.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="device", severity!~"critical|info"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftincompleteapply
        title: NetdriftIncompleteApply
        condition: B
        for: 0s
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} followed a change of intent only in part
            (findings: {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftincompleteapply
          summary: An apply did not leave the device as its state says.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="apply", severity!~"critical|info"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftinitialdrift
        title: NetdriftInitialDrift
        condition: B
        for: 0s
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} already differed at its first read (findings:
            {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftinitialdrift
          summary: A device differed from its intent when first read.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="initial", severity!~"critical|info"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftpendingchange
        title: NetdriftPendingChange
        condition: B
        for: 1h
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: info
        annotations:
          description: '{{ .Labels.target }} has not followed its intent for an hour
            (findings: {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftpendingchange
          summary: A change of intent has not reached a device.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, severity) (netdrift_findings{status="open", cause="pending", severity!="critical"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftabsorbeddrift
        title: NetdriftAbsorbedDrift
        condition: B
        for: 0s
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: 'The state moved to match drift on {{ .Labels.target }} (findings:
            {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftabsorbeddrift
          summary: Drift was copied into the state, where Terraform no longer shows
            it.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                sum by (namespace, job, target) (
                  max by (namespace, job, target, kind, cause) (netdrift_findings{status="absorbed", severity!~"critical|info"} > 0)
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftfindingscapped
        title: NetdriftFindingsCapped
        condition: B
        for: 0s
        missing_series_evals_to_resolve: 5
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} is past max_findings, and the rest are
            only counted.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftfindingscapped
          summary: A target has too many findings to list.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                group by (namespace, job, target) (netdrift_findings_capped > 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
  - name: netdrift-devices
    folder: netdrift
    interval: 1m
    rules:
      - uid: netdriftconfigunsaved
        title: NetdriftConfigUnsaved
        condition: B
        for: 24h
        missing_series_evals_to_resolve: 15
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} has had unsaved changes for a day, and
            a reload would lose them.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftconfigunsaved
          summary: A running configuration has not been saved.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (max by (namespace, job, target) (netdrift_target_unsaved) == 1)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftmanychanges
        title: NetdriftManyChanges
        condition: B
        for: 0s
        noDataState: OK
        execErrState: Error
        labels:
          severity: info
        annotations:
          description: '{{ .Labels.target }} has had {{ .Values.A.Value }} changes
            within an hour that are no findings.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftmanychanges
          summary: Much has changed on a device that no intent declares.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (round(sum by (namespace, job, target) (increase(netdrift_changes_total[1h]))) > 100)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
  - name: netdrift-coverage
    folder: netdrift
    interval: 1m
    rules:
      - uid: netdrifttargetunknown
        title: NetdriftTargetUnknown
        condition: B
        for: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: No read of {{ .Labels.target }} has succeeded for 5 minutes.
            Its findings stay as they were.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetunknown
          summary: A target cannot be read, so drift there goes unseen.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (max by (namespace, job, target) (netdrift_target_readable) == 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifttargetnotcompared
        title: NetdriftTargetNotCompared
        condition: B
        for: 15m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} is read, but neither an intent nor a
            baseline is compared with it.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetnotcompared
          summary: Nothing on a target is compared.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (max by (namespace, job, target) (netdrift_target_compared) == 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifttargetwithoutintent
        title: NetdriftTargetWithoutIntent
        condition: B
        for: 1h
        noDataState: OK
        execErrState: Error
        labels:
          severity: info
        annotations:
          description: No intent is compared on {{ .Labels.target }}, so only changes
            since its first read are seen.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetwithoutintent
          summary: A target is compared only with its baseline.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (
                  max by (namespace, job, target) (netdrift_resources{coverage="checked"}) == 0
                  and max by (namespace, job, target) (netdrift_target_up) == 1
                )
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifttargetstalled
        title: NetdriftTargetStalled
        condition: B
        for: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.target }} was last read over an hour ago.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetstalled
          summary: A target counts as up but is no longer read.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                (time() - max by (namespace, job, target) (
                  netdrift_target_last_read_timestamp_seconds and netdrift_target_readable == 1
                ) > 3600)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftintentunreadable
        title: NetdriftIntentUnreadable
        condition: B
        for: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: The intent {{ .Labels.intent }} has been unreadable for 5 minutes.
            No finding changes because of it.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftintentunreadable
          summary: A state or intent file cannot be read.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: min by (namespace, job, intent) (netdrift_intent_up) == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftintentconflict
        title: NetdriftIntentConflict
        condition: B
        for: 15m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: 'Intents for {{ .Labels.target }} disagree (conflicts: {{ .Values.A.Value
            }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftintentconflict
          summary: Two resources want different values in one place.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                group without (instance, pod, container, endpoint, service) (netdrift_target_info)
                * on (namespace, job, target) group_left ()
                max by (namespace, job, target) (netdrift_conflicts > 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftresourcesunassigned
        title: NetdriftResourcesUnassigned
        condition: B
        for: 1h
        noDataState: OK
        execErrState: Error
        labels:
          severity: info
        annotations:
          description: 'Part of the intent {{ .Labels.intent }} is checked nowhere
            (resources: {{ .Values.A.Value }}).'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftresourcesunassigned
          summary: Resources belong to no configured target.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: max by (namespace, job, intent) (netdrift_intent_unassigned_resources
                > 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
  - name: netdrift-daemon
    folder: netdrift
    interval: 1m
    rules:
      - uid: netdriftdown
        title: NetdriftDown
        condition: B
        for: 3m
        noDataState: OK
        execErrState: Error
        labels:
          severity: critical
        annotations:
          description: netdrift {{ with .Labels.instance }}at {{ . }} {{ end }}gives
            no metrics. Drift alerts that end now were not fixed.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftdown
          summary: netdrift is silent.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                up{job=~".*netdrift.*"} == 0
                or (absent(netdrift_build_info) unless on () up{job=~".*netdrift.*"} == 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifteventsundelivered
        title: NetdriftEventsUndelivered
        condition: B
        for: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: critical
        annotations:
          description: '{{ .Labels.instance }} has been unable to publish for 5 minutes.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifteventsundelivered
          summary: Events do not reach NATS.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: |-
                netdrift_nats_up == 0
                or (netdrift_events_pending > 0 and rate(netdrift_events_published_total[2m]) == 0)
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifteventsdropped
        title: NetdriftEventsDropped
        condition: B
        for: 0s
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.instance }} could not keep every event, so subscribers
            missed steps in between.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifteventsdropped
          summary: Unsent events were merged into later ones.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: increase(netdrift_events_dropped_total[15m]) > 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftreceiverfailing
        title: NetdriftReceiverFailing
        condition: B
        for: 10m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: The latest request from {{ .Labels.instance }} to the receiver
            {{ .Labels.receiver }} has failed.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftreceiverfailing
          summary: Notifications do not reach a receiver.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_receiver_up == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftstoredown
        title: NetdriftStoreDown
        condition: B
        for: 2m
        noDataState: OK
        execErrState: Error
        labels:
          severity: critical
        annotations:
          description: '{{ .Labels.instance }} cannot write to its store.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftstoredown
          summary: Findings cannot be stored.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_store_up == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdrifthistorybehind
        title: NetdriftHistoryBehind
        condition: B
        for: 15m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.instance }} has been unable to write the history
            for 15 minutes.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifthistorybehind
          summary: The history cannot be written.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_history_up == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftinventorydown
        title: NetdriftInventoryDown
        condition: B
        for: 30m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.instance }} has been unable to read its inventory
            for 30 minutes, so new devices are not watched.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftinventorydown
          summary: The inventory cannot be read.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_inventory_up == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftstoredamaged
        title: NetdriftStoreDamaged
        condition: B
        for: 0s
        noDataState: OK
        execErrState: Error
        labels:
          severity: info
        annotations:
          description: '{{ .Labels.instance }} has lost part of its memory of findings
            since it started.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftstoredamaged
          summary: Stored findings could not be read.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_store_damaged_total > 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftreloadfailed
        title: NetdriftReloadFailed
        condition: B
        for: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: '{{ .Labels.instance }} still runs its previous config, and
            would not start with the new one.'
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftreloadfailed
          summary: The config was refused.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: netdrift_config_last_reload_successful == 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
      - uid: netdriftremediationgaveup
        title: NetdriftRemediationGaveUp
        condition: B
        for: 0s
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          description: A repair ended as {{ .Labels.outcome }} within the last hour.
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftremediationgaveup
          summary: The remediator left drift to a person.
        data:
          - refId: A
            datasourceUid: prometheus
            relativeTimeRange: {from: 600, to: 0}
            model:
              expr: increase(netdrift_remediation_outcomes_total{outcome=~"failed|halted"}[1h])
                > 0
              instant: true
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange: {from: 0, to: 0}
            model:
              type: math
              expression: is_number($A)
