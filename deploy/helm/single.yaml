# Example values: one daemon with its embedded broker and a volume. ../secrets is the daemon's Secret.
image:
  repository: registry.example.net/netdrift
  tag: 1.2.0

config:
  defaults:
    username: monitor
    password_file: ../secrets/device-password
  intents:
    - name: network
      source: s3://example-terraform/network/terraform.tfstate
      target: r1
  targets:
    - name: r1
      gnmi: {address: "r1.example.net:9339"}
      labels: {team: network}
