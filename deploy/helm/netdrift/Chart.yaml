apiVersion: v2
name: netdrift
description: Reports drift between Terraform and Cisco IOS-XE devices, APIC fabrics and NDO.
type: application
version: 0.1.0
kubeVersion: ">=1.26.0-0"
home: https://github.com/netdrift/netdrift
keywords: [network, terraform, drift, cisco]
