package doctor

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/internal/client/sshconn"
)

// cures holds what to do about a fault, by "fault" or by "fault protocol". USER and HOST:PORT are filled in.
var cures = map[string]string{
	unresolved: `Correct the name in the target's address, or give its IP address.`,
	unreachable + " " + viaGNMI: `Check the address, and the firewalls on the way. To start the server:
  gnxi
  gnxi secure-trustpoint NAME
  gnxi secure-server
  gnxi secure-password-auth
"show gnxi state detail" must then say Provisioned. Where only a bastion reaches the device, set jump_host.`,
	unreachable + " " + viaNETCONF: `Check the address, and the firewalls on the way. To start the server, which then needs about 150 s:
  netconf-yang
"show netconf-yang status" gives its port. Where only a bastion reaches the device, set jump_host.`,
	unreachable + " " + viaSSH: `Check the address, the firewalls on the way, and any access-class on the vty lines. They must take SSH:
  line vty 0 15
   transport input ssh
Where only a bastion reaches the device, set jump_host.`,
	unreachable: `Check the URL, and the firewalls on the way. Where the controller is behind a proxy or a bastion, set proxy_url or jump_host.`,
	jumpHostFailed: `Check jump_host's address, username, and password or key_file. Its sshd_config must have:
  AllowTcpForwarding yes`,
	proxyFailed: `Check proxy_url and the login in it. The proxy must allow CONNECT to HOST:PORT.`,

	untrusted + " " + viaNETCONF: badKnownHosts, untrusted + " " + viaSSH: badKnownHosts,
	untrusted: `If the certificate was replaced on purpose, put its new fingerprint in tls.fingerprint. This prints it:
  openssl s_client -connect HOST:PORT </dev/null | openssl x509 -noout -fingerprint -sha256`,
	tlsMismatch + " " + viaGNMI: `Port 9339 speaks TLS, and port 50052 does not: gnmi.plaintext must fit the port.
If the device has "gnxi secure-client-auth", set tls.cert_file and tls.key_file.`,
	tlsMismatch: `The URL must name the controller's HTTPS port. If that asks for a client certificate, set tls.cert_file and tls.key_file.`,
	noAlgorithm: `Let the device offer a current algorithm of the kind that the error names. "show ip ssh" and "show netconf-yang ssh server" list what it offers.`,
	plaintext: `Remove gnmi.plaintext, and start the secure server:
  gnxi secure-trustpoint NAME
  gnxi secure-server`,

	badCredentials: `Correct the file that password_file or key_file names. An encrypted SSH key needs its passphrase in password.`,
	loginRefused: `Check username and password. The APIs use the default AAA method lists and not the vty's, unless (from 17.9.1):
  yang-interfaces aaa authentication method-list NAME
  yang-interfaces aaa authorization method-list NAME
Each run of doctor counts towards a lockout.`,
	loginRefused + " " + viaAPIC: `Check username and password. A RADIUS, TACACS+ or LDAP user also needs domain.
With key_file, certificate_name must name the user's certificate for that key. Each run of doctor counts towards a lockout.`,
	loginRefused + " " + viaNDO: `Check username and password. A remote user also needs domain, with the login domain's name.
Each run of doctor counts towards a lockout.`,
	loginRefused + " " + viaSSH: `Check username and password, and the AAA method list of the vty lines. Each run of doctor counts towards a lockout.`,
	wrongService + " " + viaNETCONF: `Use port 830 in netconf.address, and start that server:
  netconf-yang`,
	wrongService + " " + viaAPIC: `Put the address of an APIC itself in apic.urls, with no path.`,
	wrongService + " " + viaNDO:  `Put the Nexus Dashboard's address in ndo.url, with no path. Set ndo.standalone only for an orchestrator that runs without one.`,

	denied: iosxeRights, denied + " " + viaAPIC: apicRights, denied + " " + viaNDO: ndoRights,
	denied + " " + viaSSH: `The account must get a shell at privilege 15, since netdrift never sends enable:
  username USER privilege 15
  aaa authorization exec default local
Keep your own servers in that method list. Command authorization must permit "terminal length 0", "terminal width 0" and "show running-config".`,
	partlyHidden: iosxeRights, partlyHidden + " " + viaAPIC: apicRights, partlyHidden + " " + viaNDO: ndoRights,
	emptyAnswer:                 "If the device has just started, wait 5 minutes. Otherwise NACM hides the configuration. " + iosxeRights,
	emptyAnswer + " " + viaAPIC: `The controller is starting, or has lost its cluster. Wait until "acidiag avread" shows it fully fit.`,

	busy: `Try again in a minute. If it lasts, a session holds a lock:
  show netconf-yang datastores
  clear netconf-yang session ID`,
	busy + " " + viaAPIC: `Try again in a minute. If it lasts, raise the request throttle under Fabric > Fabric Policies > Management Access, or raise interval.`,
	busy + " " + viaNDO:  `Try again in a minute. If it lasts, check the orchestrator's health on the Nexus Dashboard, or raise interval.`,
	dirtyCandidate: `Find who left the edits, often a failed terraform apply. Then send one of these over NETCONF:
  <commit/>
  <discard-changes/>`,
	lagging: `If a session holds a lock and should not, end it:
  show netconf-yang datastores
  clear netconf-yang session ID`,
	tooLarge + " " + viaGNMI:    `Raise gnmi.max_message_size.`,
	tooLarge + " " + viaNETCONF: `Raise netconf.max_message_size.`,
	timedOut: `Raise the target's timeout, or try that with --timeout. If no answer ever comes, see whether the API's processes run:
  show platform software yang-management process`,
	timedOut + " " + viaAPIC: controllerTimeout, timedOut + " " + viaNDO: controllerTimeout,
	timedOut + " " + viaSSH: `Raise the target's timeout, or try that with --timeout. The login must end at a prompt, and not at a menu or a question.`,

	badBackup:  `Check backup.folder and backup.file, and that the backup tool still saves this device. If it writes only on a change, raise backup.max_age.`,
	otherFault: `doctor does not know this answer. Look in the target's own log. For a bug report, run it again with --record FILE --anonymize.`,

	noNotifications + " " + viaGNMI: pollsOnly + addNETCONF,
	noNotifications + " " + viaNETCONF: pollsOnly + `Give the account privilege 15, or NACM rules that permit exec of create-subscription and
establish-subscription. The manual's page on IOS-XE has them. Or send syslog to netdrift.`,
	noNotifications + " " + viaAPIC: pollsOnly + `Let websockets through to the controller, past any proxy or load balancer.`,
	noNotifications + " " + viaNDO:  pollsOnly + `Lower interval to see them sooner.`,
	sampling:                        addNETCONF,
	onChangeUnproven:                "If it proves silent, netdrift turns to samples. " + addNETCONF,

	secretsHidden: `To compare secrets too, give the account privilege 15. netdrift still only reads.
  username USER privilege 15`,
	unsaved: `If the changes are meant to stay, save them:
  write memory`,
	saveUnknown: `The release may lack that flag. Otherwise let the account read Cisco-IOS-XE-device-hardware-oper.`,
}

const (
	iosxeRights = `Only privilege 15 may use the APIs at first, and AAA exec authorization must grant it:
  username USER privilege 15
  aaa authorization exec default local
Keep your own servers in that method list. From 17.5, this command lets privilege 1 read:
  request platform software yang-management nacm populate-read-rules privilege 1`
	apicRights = `Under Admin > AAA > Users, give USER the security domain all, and in it the role admin with the read privilege.
For a remote user, that is this Cisco AV pair:
  shell:domains=all//admin`
	ndoRights         = `Give USER a read-only role for the orchestrator's schemas, templates, tenants, sites and users, in a security domain with every site.`
	controllerTimeout = `Raise the target's timeout, or try that with --timeout. If no answer ever comes, check the controller's health.`
	badKnownHosts     = `Repair the line of known_hosts that the error names.`
	pollsOnly         = "Changes show only at the next interval. "
	addNETCONF        = `To hear of changes, add a netconf section to the target and start that server, or send syslog to netdrift:
  netconf-yang`
)

// cure returns the lines that say what to do about a fault. The error may be nil.
func (e *examination) cure(fault string, err error) []string {
	text := cmp.Or(cures[fault+" "+e.Protocol], cures[fault], cures[otherFault])
	if refusal, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return []string{"In the target's config, " + e.config.TLS.Advice(refusal) + "."}
	}
	if refusal, ok := errors.AsType[*sshconn.HostKeyError](err); ok {
		section := e.Protocol
		if fault == jumpHostFailed {
			section = "jump_host"
		}
		return []string{
			"Once you know this key to be the server's, add it to known_hosts, or pin it in place of that file:",
			fmt.Sprintf("  %s: {fingerprint: %q}", section, ssh.FingerprintSHA256(refusal.Key)),
		}
	}
	return strings.Split(strings.NewReplacer("USER", cmp.Or(e.config.Username, "NAME"), "HOST:PORT", e.Address).Replace(text), "\n")
}
