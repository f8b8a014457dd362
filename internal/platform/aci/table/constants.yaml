# Names that the APIC takes for numbers. classes.yaml says which property uses which set.
# Sources: the class metadata of the provider aci, and its pages for ageing, cap and time_cap. The sets entries,
# packet_rate, restart_time and stale_interval are model-labelled from the APIC's object model, and not confirmed.

ageing:
  infinite: 0

burst:
  unspecified: 18446744073709551615

cap:
  unlimited: 0

cos:
  unspecified: 65535

dot1p:
  0: 0
  1: 1
  2: 2
  3: 3
  4: 4
  5: 5
  6: 6
  7: 7
  unspecified: 8

dscp:
  CS0: 0
  CS1: 8
  AF11: 10
  AF12: 12
  AF13: 14
  CS2: 16
  AF21: 18
  AF22: 20
  AF23: 22
  CS3: 24
  AF31: 26
  AF32: 28
  AF33: 30
  CS4: 32
  AF41: 34
  AF42: 36
  AF43: 38
  CS5: 40
  VA: 44
  EF: 46
  CS6: 48
  CS7: 56
  unspecified: 64

dwdm_channel:
  Channel1: 1
  Channel2: 2
  Channel3: 3
  Channel4: 4
  Channel5: 5
  Channel6: 6
  Channel7: 7
  Channel8: 8
  Channel9: 9
  Channel10: 10
  Channel11: 11
  Channel12: 12
  Channel13: 13
  Channel14: 14
  Channel15: 15
  Channel16: 16
  Channel17: 17
  Channel18: 18
  Channel19: 19
  Channel20: 20
  Channel21: 21
  Channel22: 22
  Channel23: 23
  Channel24: 24
  Channel25: 25
  Channel26: 26
  Channel27: 27
  Channel28: 28
  Channel29: 29
  Channel30: 30
  Channel31: 31
  Channel32: 32
  Channel33: 33
  Channel34: 34
  Channel35: 35
  Channel36: 36
  Channel37: 37
  Channel38: 38
  Channel39: 39
  Channel40: 40
  Channel41: 41
  Channel42: 42
  Channel43: 43
  Channel44: 44
  Channel45: 45
  Channel46: 46
  Channel47: 47
  Channel48: 48
  Channel49: 49
  Channel50: 50
  Channel51: 51
  Channel52: 52
  Channel53: 53
  Channel54: 54
  Channel55: 55
  Channel56: 56
  Channel57: 57
  Channel58: 58
  Channel59: 59
  Channel60: 60
  Channel61: 61
  Channel62: 62
  Channel63: 63
  Channel64: 64
  Channel65: 65
  Channel66: 66
  Channel67: 67
  Channel68: 68
  Channel69: 69
  Channel70: 70
  Channel71: 71
  Channel72: 72
  Channel73: 73
  Channel74: 74
  Channel75: 75
  Channel76: 76
  Channel77: 77
  Channel78: 78
  Channel79: 79
  Channel80: 80
  Channel81: 81
  Channel82: 82
  Channel83: 83
  Channel84: 84
  Channel85: 85
  Channel86: 86
  Channel87: 87
  Channel88: 88
  Channel89: 89
  Channel90: 90
  Channel91: 91
  Channel92: 92
  Channel93: 93
  Channel94: 94
  Channel95: 95
  Channel96: 96

entries:
  unlimited: 4294967295

mtu:
  inherit: 1

netflow_exporter_pol_dscp:
  CS0: 0
  CS1: 8
  AF11: 10
  AF12: 12
  AF13: 14
  CS2: 16
  AF21: 18
  AF22: 20
  AF23: 22
  CS3: 24
  AF31: 26
  AF32: 28
  AF33: 30
  CS4: 32
  AF41: 34
  AF42: 36
  AF43: 38
  CS5: 40
  VA: 44
  EF: 46
  CS6: 48
  CS7: 56

packet_rate:
  unspecified: 4294967295
  "0xffffffff": 4294967295

password_lifetime:
  no-password-expire: 0

pc_tag:
  any: 0

poe_power:
  4000: 4000
  7000: 7000
  15400: 15400
  30000: 30000
  45000: 45000
  60000: 60000

port:
  unspecified: 0
  ftpData: 20
  ssh: 22
  smtp: 25
  dns: 53
  http: 80
  pop3: 110
  https: 443
  rtsp: 554

protocol:
  unspecified: 0
  icmp: 1
  igmp: 2
  tcp: 6
  egp: 8
  igp: 9
  udp: 17
  icmpv6: 58
  eigrp: 88
  ospfigp: 89
  pim: 103
  l2tp: 115

restart_time:
  infinite: 65535

stale_interval:
  default: 300

time_cap:
  unlimited: "00:00:00:00.000"

unspecified:
  unspecified: 0
