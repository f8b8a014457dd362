# Code generated from deploy/prometheus/rules.yaml by go generate ./deploy. DO NOT EDIT.
groups:
  - name: netdrift-drift
    rules:
      # A critical finding raises this alert and no other. An info finding raises none but NetdriftPendingChange.
      - alert: NetdriftCriticalDrift
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, cause, status) (netdrift_findings{status!="silenced", severity="critical"} > 0)
          )
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: Users, secrets or management access have changed on a device.
          description: "{{ $labels.target }} has drifted in a guarded area (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftcriticaldrift

      # Waits out the default `settle`: until its state is written, an apply can look like this.
      - alert: NetdriftDeviceDrift
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="device", severity!~"critical|info"} > 0)
          )
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: A device was changed outside Terraform.
          description: "{{ $labels.target }} moved away from an unchanged intent (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftdevicedrift

      - alert: NetdriftIncompleteApply
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="apply", severity!~"critical|info"} > 0)
          )
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: An apply did not leave the device as its state says.
          description: "{{ $labels.target }} followed a change of intent only in part (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftincompleteapply

      - alert: NetdriftInitialDrift
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, cause) (netdrift_findings{status="open", cause="initial", severity!~"critical|info"} > 0)
          )
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A device differed from its intent when first read.
          description: "{{ $labels.target }} already differed at its first read (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftinitialdrift

      - alert: NetdriftPendingChange
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, severity) (netdrift_findings{status="open", cause="pending", severity!="critical"} > 0)
          )
        for: 1h
        keep_firing_for: 5m
        labels:
          severity: info
        annotations:
          summary: A change of intent has not reached a device.
          description: "{{ $labels.target }} has not followed its intent for an hour (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftpendingchange

      - alert: NetdriftAbsorbedDrift
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          sum by (namespace, job, target) (
            max by (namespace, job, target, kind, cause) (netdrift_findings{status="absorbed", severity!~"critical|info"} > 0)
          )
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Drift was copied into the state, where Terraform no longer shows it.
          description: "The state moved to match drift on {{ $labels.target }} (findings: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftabsorbeddrift

      - alert: NetdriftFindingsCapped
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          group by (namespace, job, target) (netdrift_findings_capped > 0)
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A target has too many findings to list.
          description: "{{ $labels.target }} is past max_findings, and the rest are only counted."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftfindingscapped

  - name: netdrift-devices
    rules:
      - alert: NetdriftConfigUnsaved
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (max by (namespace, job, target) (netdrift_target_unsaved) == 1)
        for: 24h
        keep_firing_for: 15m
        labels:
          severity: warning
        annotations:
          summary: A running configuration has not been saved.
          description: "{{ $labels.target }} has had unsaved changes for a day, and a reload would lose them."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftconfigunsaved

      - alert: NetdriftManyChanges
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (round(sum by (namespace, job, target) (increase(netdrift_changes_total[1h]))) > 100)
        labels:
          severity: info
        annotations:
          summary: Much has changed on a device that no intent declares.
          description: "{{ $labels.target }} has had {{ $value }} changes within an hour that are no findings."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftmanychanges

  - name: netdrift-coverage
    rules:
      - alert: NetdriftTargetUnknown
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (max by (namespace, job, target) (netdrift_target_readable) == 0)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A target cannot be read, so drift there goes unseen.
          description: "No read of {{ $labels.target }} has succeeded for 5 minutes. Its findings stay as they were."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetunknown

      - alert: NetdriftTargetNotCompared
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (max by (namespace, job, target) (netdrift_target_compared) == 0)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Nothing on a target is compared.
          description: "{{ $labels.target }} is read, but neither an intent nor a baseline is compared with it."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetnotcompared

      - alert: NetdriftTargetWithoutIntent
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (
            max by (namespace, job, target) (netdrift_resources{coverage="checked"}) == 0
            and max by (namespace, job, target) (netdrift_target_up) == 1
          )
        for: 1h
        labels:
          severity: info
        annotations:
          summary: A target is compared only with its baseline.
          description: "No intent is compared on {{ $labels.target }}, so only changes since its first read are seen."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetwithoutintent

      - alert: NetdriftTargetStalled
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          (time() - max by (namespace, job, target) (
            netdrift_target_last_read_timestamp_seconds and netdrift_target_readable == 1
          ) > 3600)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A target counts as up but is no longer read.
          description: "{{ $labels.target }} was last read over an hour ago."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifttargetstalled

      - alert: NetdriftIntentUnreadable
        expr: min by (namespace, job, intent) (netdrift_intent_up) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A state or intent file cannot be read.
          description: "The intent {{ $labels.intent }} has been unreadable for 5 minutes. No finding changes because of it."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftintentunreadable

      - alert: NetdriftIntentConflict
        expr: |-
          group without (instance, pod, container, endpoint, service) (netdrift_target_info)
          * on (namespace, job, target) group_left ()
          max by (namespace, job, target) (netdrift_conflicts > 0)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Two resources want different values in one place.
          description: "Intents for {{ $labels.target }} disagree (conflicts: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftintentconflict

      - alert: NetdriftResourcesUnassigned
        expr: max by (namespace, job, intent) (netdrift_intent_unassigned_resources > 0)
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Resources belong to no configured target.
          description: "Part of the intent {{ $labels.intent }} is checked nowhere (resources: {{ $value }})."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftresourcesunassigned

  - name: netdrift-daemon
    rules:
      # Fires before `keep_firing_for` lets the drift alerts go.
      - alert: NetdriftDown
        expr: |-
          up{job=~".*netdrift.*"} == 0
          or (absent(netdrift_build_info) unless on () up{job=~".*netdrift.*"} == 0)
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: netdrift is silent.
          description: "netdrift {{ with $labels.instance }}at {{ . }} {{ end }}gives no metrics. Drift alerts that end now were not fixed."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftdown

      - alert: NetdriftEventsUndelivered
        expr: |-
          netdrift_nats_up == 0
          or (netdrift_events_pending > 0 and rate(netdrift_events_published_total[2m]) == 0)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Events do not reach NATS.
          description: "{{ $labels.instance }} has been unable to publish for 5 minutes."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifteventsundelivered

      - alert: NetdriftEventsDropped
        expr: increase(netdrift_events_dropped_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: Unsent events were merged into later ones.
          description: "{{ $labels.instance }} could not keep every event, so subscribers missed steps in between."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifteventsdropped

      - alert: NetdriftReceiverFailing
        expr: netdrift_receiver_up == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Notifications do not reach a receiver.
          description: "The latest request from {{ $labels.instance }} to the receiver {{ $labels.receiver }} has failed."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftreceiverfailing

      - alert: NetdriftStoreDown
        expr: netdrift_store_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Findings cannot be stored.
          description: "{{ $labels.instance }} cannot write to its store."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftstoredown

      - alert: NetdriftHistoryBehind
        expr: netdrift_history_up == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The history cannot be written.
          description: "{{ $labels.instance }} has been unable to write the history for 15 minutes."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdrifthistorybehind

      - alert: NetdriftInventoryDown
        expr: netdrift_inventory_up == 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The inventory cannot be read.
          description: "{{ $labels.instance }} has been unable to read its inventory for 30 minutes, so new devices are not watched."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftinventorydown

      - alert: NetdriftStoreDamaged
        expr: netdrift_store_damaged_total > 0
        labels:
          severity: info
        annotations:
          summary: Stored findings could not be read.
          description: "{{ $labels.instance }} has lost part of its memory of findings since it started."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftstoredamaged

      - alert: NetdriftReloadFailed
        expr: netdrift_config_last_reload_successful == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The config was refused.
          description: "{{ $labels.instance }} still runs its previous config, and would not start with the new one."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftreloadfailed

      - alert: NetdriftRemediationGaveUp
        expr: increase(netdrift_remediation_outcomes_total{outcome=~"failed|halted"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: The remediator left drift to a person.
          description: "A repair ended as {{ $labels.outcome }} within the last hour."
          runbook_url: https://github.com/netdrift/netdrift/blob/main/docs/runbook.md#netdriftremediationgaveup
