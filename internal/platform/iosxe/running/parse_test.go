package running

import (
	"strings"
	"testing"

	"github.com/netdrift/netdrift/model"
)

type catalog struct{}

func (catalog) Child(parent *model.Schema, name string) (model.Definition, bool) {
	return Define(parent, name)
}

var seal = SecretSchema(model.NewSchema(catalog{}, model.NewMaskKey())).Seal

func TestEveryFormOfASecretIsSealed(t *testing.T) {
	// Each § is a secret with its type, if it has one.
	for _, test := range []string{
		"enable secret §", "enable secret level 5 §", "enable password §", "username a privilege 15 secret §", "username a password §",
		"snmp-server community § RO 10", "snmp-server community § view V RW", "snmp-server host 192.0.2.1 § config",
		"snmp-server host 192.0.2.1 vrf M informs version 2c § udp-port 162", "snmp mib community-map § engineid 80",
		"snmp-server user u g v3 auth sha § priv aes 128 § access 10", "snmp-server user u g v3 auth sha-2 256 § priv des §",
		"rmon event 1 log trap § owner me", "tacacs-server key §", "radius-server host 192.0.2.1 auth-port 1812 key §",
		"tacacs server a\n key §", "radius server a\n pac key §", "aaa group server tacacs+ g\n server-private 192.0.2.1 key §",
		"aaa server radius dynamic-author\n client 192.0.2.1 server-key §", "key chain K\n key 1\n  key-string §",
		"router bgp 1\n neighbor 192.0.2.1 password §", "router isis\n domain-password § authenticate snp validate\n area-password §",
		"router ospf 1\n area 1 virtual-link 192.0.2.1 message-digest-key 1 md5 §", "router eigrp a\n authentication mode hmac-sha-256 §",
		"interface a\n ip ospf authentication-key §\n ip ospf message-digest-key 1 md5 §\n isis password § level-2",
		"interface a\n standby 1 authentication §\n standby 2 authentication md5 key-string § timeout 30\n vrrp 1 authentication text §",
		"interface a\n vrrp 1 address-family ipv4\n  authentication text §\n glbp 1 authentication text §\n ip nhrp authentication §",
		"interface a\n ppp chap password §\n ppp pap sent-username u password §\n cts manual\n  sap pmk § mode-list gcm-encrypt",
		"interface a\n ipv6 ospf authentication ipsec spi 256 sha1 §\n ospfv3 encryption ipsec spi 300 esp aes-cbc 128 § sha1 §",
		"crypto isakmp key § address 192.0.2.1", "crypto keyring k\n pre-shared-key address 192.0.2.1 key §",
		"crypto ikev2 keyring k\n peer p\n  pre-shared-key local §\n  pre-shared-key §", "crypto isakmp client configuration group g\n key §",
		"crypto ikev2 profile p\n authentication remote pre-share key §", "crypto pki trustpoint t\n password §",
		"crypto map m 1 ipsec-manual\n set session-key inbound esp 256 cipher § authenticator §\n set session-key inbound ah 256 §",
		"ntp authentication-key 1 md5 §", "ntp authentication-key 1 hmac-sha2-256 §", "vtp password §", "ip ftp password §",
		"ip http client password §", "ip msdp password peer 192.0.2.1 §", "mpls ldp neighbor 192.0.2.1 password §", "ip wccp 61 password §",
		"cts sxp default password §", "key config-key password-encrypt §", "line vty 0 4\n password §", "no snmp-server community §",
		"wlan w 1 w\n security wpa psk set-key ascii §", "dot11 ssid s\n wpa-psk ascii §", "ap profile p\n mgmtuser username a password § secret §",
		"router lisp\n etr map-server 192.0.2.1 key § proxy-reply\n authentication-key §", "event manager environment _mail_pw §",
		"macro name m\nusername a secret §\n@",
	} {
		for _, secret := range []string{"CANARY", "0 CANARY", "7 05282721007E77", "5 $1$CANA$RY", "6 CANARYCANARYCANARYCANARY", "9 $9$CANARY$CANARY"} {
			lines, err := Parse(strings.ReplaceAll(test, "§", secret)+"\nend", seal)
			text := strings.Join(Rows(lines), "\n")
			if want := strings.ReplaceAll(test, "§", model.Hidden); err != nil || Shown(text) != want {
				t.Errorf("%q with %q gave %q, %v", test, secret, Shown(text), err)
			}
			if again, _ := Parse(text+"\nend", seal); strings.Join(Rows(again), "\n") != text {
				t.Errorf("%q changes when it is read again", Shown(text))
			}
		}
	}
}

func TestSecretsInsideOtherText(t *testing.T) {
	for _, line := range []string{
		"archive\n path ftp://robot:CANARY@192.0.2.1/$h", "ntp authentication-key 1 md5 CANARY 7", "username a password 0 two CANARY words",
		`event manager applet a` + "\n" + ` action 1 cli command "username x secret CANARY"`, "kron policy-list p\n cli copy run scp://a:CANARY@h/f",
		"event manager environment _mail a:CANARY@mail.example.net", "ip ddns update method m\n add http://h/u?password=CANARY&h=1",
		"new-feature with $8$CANARY$CANARY in it", "new-feature 7 05282721007E77", "snmp-server community local RO", "username a secret\tCANARY",
	} {
		lines, err := Parse(line+"\nend", seal)
		if text := strings.Join(Rows(lines), "\n"); err != nil || strings.Contains(text, "CANARY") || !holdsSecret(text) {
			t.Errorf("%q gave %q, %v", line, text, err)
		}
	}
}

func TestWhatIsNoSecretStays(t *testing.T) {
	for _, text := range []string{
		"service password-encryption", "password encryption aes", "key chain K\n key 1", "ntp server 192.0.2.1 key 1 prefer", "ntp trusted-key 1",
		"ip ssh server algorithm authentication publickey password keyboard", "route-map a permit 10\n set community 65000:1\n match community 1",
		"interface a\n description key customer: password desk\n tunnel key 100\n standby 1 authentication md5 key-chain K",
		"snmp-server host 192.0.2.1 version 3 priv user", "aaa authentication login default local", "crypto key pubkey-chain rsa",
		"ip access-list extended A\n 7 permit ip any any", "call-home\n contact-email-addr noc@example.net",
	} {
		lines, err := Parse(text+"\nend", seal)
		if got := strings.Join(Rows(lines), "\n"); err != nil || got != text {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

func TestBadTextIsRefusedWithItsPlace(t *testing.T) {
	var deep strings.Builder
	for i := range maxDepth + 1 {
		deep.WriteString(strings.Repeat(" ", i) + "a\n")
	}
	for text, want := range map[string]string{
		"hostname a\nbanner motd ^C\nend\n":       "line 2: the banner that begins here has no end",
		"macro name m\nend\n":                     "line 1: the macro that begins here has no end",
		"hostname a\nend\nhostname b\nend\n":      "line 4: a second",
		"% Invalid input detected\nend\n":         "line 1: it is an error message",
		"!\nend\n":                                "holds no configuration",
		deep.String() + "end\n":                   "line 17: it is nested more than 16 deep",
		strings.Repeat("a", maxRow+1) + "\nend\n": "line 1: it is longer than 64 KiB",
		strings.Repeat("\n", maxLines+1):          "more than 1000000 lines",
	} {
		if _, err := Parse(text, seal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, not %q", text, err, want)
		}
	}
}
