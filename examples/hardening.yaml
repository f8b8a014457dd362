# yaml-language-server: $schema=../schemas/intent.schema.json
#
# A starting point for hardening IOS-XE devices that are read as CLI text. Copy it, and keep the rules that fit your network.
version: 1
rules:
  - name: no-telnet
    description: Telnet sends passwords in the clear.
    each: line vty *
    cli: transport input
    pattern: ssh|none
    severity: critical

  - name: terminal-lines-have-an-acl
    description: Only the management network should reach a login.
    each: line vty *
    unless: transport input none
    cli: access-class
    pattern: \S+ in.*

  - name: sessions-time-out
    description: An idle session ends within 15 minutes. 0 0 would never end it.
    each: line *
    unless: no exec
    cli: exec-timeout
    pattern: ([1-9]|1[0-5]) \d+|0 [1-9]\d*

  - name: no-plain-http
    description: The web interface, if it is needed at all, is for HTTPS only.
    cli: no ip http server
    severity: critical

  - name: passwords-are-hashed
    description: A password, unlike a secret, can be read back from the configuration.
    cli: username
    pattern: .* password .*
    mode: absent
    severity: critical

  - name: no-enable-password
    cli: enable password
    mode: absent
    severity: critical

  - name: snmp-cannot-write
    description: A community that may write is a password that travels in the clear.
    cli: snmp-server community
    pattern: .* RW( .*)?
    mode: absent
    severity: critical

  - name: no-well-known-communities
    cli: |
      snmp-server community public
      snmp-server community private
    mode: absent
    severity: critical

  - name: aaa
    cli: |
      aaa new-model
      service password-encryption

  - name: login-always-asks
    description: The method "none" lets anybody in while the servers are down.
    cli: aaa authentication login
    pattern: .* none
    mode: absent
    severity: critical

  - name: logs-leave-the-device
    cli: logging host
    pattern: .+

  - name: clock-is-set
    description: Logs are of little use without the right time.
    cli: ntp server
    pattern: .+

  - name: bpdu-guard-on-access-ports
    description: A switch that somebody plugs into a desk port must not join the spanning tree.
    each: interface *
    when: switchport mode access
    cli: spanning-tree bpduguard enable

  - name: no-negotiated-trunks
    each: interface *
    when: switchport mode trunk
    cli: switchport nonegotiate
    severity: info

  - name: no-proxy-arp
    each: interface Vlan*
    when: ip address
    cli: no ip proxy-arp
    severity: info
