# How the properties of a class compare. The fields are those of classFacts in ../class.go.
# Sources as in resources.yaml. An entry is parsed alone, so it can use no anchor.

aaaBlockLoginProfile:
  defaults:
    blockDuration: 60
    enableLoginBlock: disable
    maxFailedAttempts: 5
    maxFailedAttemptsWindow: 5

aaaDomainAuth:
  defaults:
    realm: local
    realmSubType: default

aaaDuoProviderGroup:
  bitmask: [secFacAuthMethods]
  defaults:
    authChoice: CiscoAVPair
    providerType: radius

aaaLdapProvider:
  write_only: [key, monitoringPassword]
  defaults:
    SSLValidationLevel: strict
    attribute: CiscoAVPair
    enableSSL: no
    filter: "sAMAccountName=$userid"
    monitorServer: disabled
    monitoringUser: default
    port: 389
    retries: 1
    timeout: 30

aaaPwdProfile:
  defaults:
    changeCount: 2
    changeDuringInterval: enable
    changeInterval: 48
    expirationWarnTime: 15
    historyCount: 5
    noChangeInterval: 24

aaaRadiusProvider:
  write_only: [key, monitoringPassword]
  defaults:
    authPort: 1812
    authProtocol: pap
    monitorServer: disabled
    monitoringUser: default
    retries: 1
    timeout: 5

aaaRbacAnnotation:
  no_annotation: true

aaaRsaProvider:
  write_only: [key, monitoringPassword]
  defaults:
    authPort: 1812
    authProtocol: pap
    monitorServer: disabled
    monitoringUser: default
    retries: 1
    timeout: 5

aaaSamlProvider:
  write_only: [key, monitoringPassword]
  defaults:
    idP: adfs
    monitorServer: disabled
    monitoringUser: default
    retries: 1
    sigAlg: SIG_RSA_SHA256
    timeout: 5
    wantAssertionsEncrypted: yes
    wantAssertionsSigned: yes
    wantRequestsSigned: yes
    wantResponseSigned: yes

aaaTacacsPlusProvider:
  write_only: [key, monitoringPassword]
  defaults:
    authProtocol: pap
    monitorServer: disabled
    monitoringUser: default
    port: 49
    retries: 1
    timeout: 5

aaaUser:
  write_only: [otpkey, pwd]
  constants: {pwdLifeTime: password_lifetime}
  defaults:
    accountStatus: active
    expiration: never
    expires: no
    otpenable: no
    pwdLifeTime: 0
    pwdUpdateRequired: no

aaaUserEp:
  defaults:
    pwdStrengthCheck: yes

aaaUserRole:
  defaults:
    privType: readPriv

bfdIfP:
  write_only: [key]
  defaults:
    keyId: 1
    type: none

bfdIfPol:
  defaults:
    adminSt: enabled
    ctrl: none
    detectMult: 3
    echoAdminSt: enabled
    echoRxIntvl: 50
    minRxIntvl: 50
    minTxIntvl: 50

bfdMhIfP:
  write_only: [key]
  defaults:
    keyId: 1
    type: none

bfdMhIfPol:
  defaults:
    adminSt: enabled
    detectMult: 3
    minRxIntvl: 250
    minTxIntvl: 250

bfdMhNodeP:
  write_only: [key]

bfdMhNodePol:
  defaults:
    adminSt: enabled
    detectMult: 3
    minRxIntvl: 250
    minTxIntvl: 250

bfdRsIfPol:
  target_name: tnBfdIfPolName

bfdRsMhIfPol:
  target_name: tnBfdMhIfPolName

bgpBestPathCtrlPol:
  bitmask: [ctrl]
  bitmask_zero: {ctrl: 0}
  defaults:
    ctrl: 0

bgpCtxAfPol:
  defaults:
    ctrl: none
    eDist: 20
    iDist: 200
    localDist: 220
    maxEcmp: 16
    maxEcmpIbgp: 16

bgpCtxPol:
  constants: {staleIntvl: stale_interval}
  defaults:
    grCtrl: helper
    holdIntvl: 180
    kaIntvl: 60
    maxAsLimit: 0
    nameAlias: default
    staleIntvl: 300

bgpInfraPeerP:
  write_only: [password]
  ip: [addr]

bgpLocalAsnP:
  defaults:
    asnPropagate: none

bgpPeerP:
  write_only: [password]
  ip: [addr]
  bitmask: [addrTCtrl, ctrl, peerCtrl, privateASctrl]
  defaults:
    adminSt: enabled
    allowedSelfAsCnt: 3
    ttl: 1
    weight: 0

bgpPeerPfxPol:
  constants: {restartTime: restart_time}
  defaults:
    action: reject
    maxPfx: 20000
    restartTime: infinite
    thresh: 75

bgpRsBestPathCtrlPol:
  target_name: tnBgpBestPathCtrlPolName

bgpRsBgpNodeCtxPol:
  target_name: tnBgpCtxPolName

bgpRsPeerPfxPol:
  target_name: tnBgpPeerPfxPolName

bgpRtSummPol:
  bitmask: [addrTCtrl, ctrl]

cdpIfPol:
  defaults:
    adminSt: enabled

cloudAwsProvider:
  write_only: [secretAccessKey]
  defaults:
    isAccountInOrg: no
    isTrusted: no

cloudCidr:
  ip: [addr]
  defaults:
    primary: no

cloudCredentials:
  write_only: [key, rsaPrivateKey]

cloudCtxProfile:
  defaults:
    type: regular

cloudDomP:
  defaults:
    siteId: 0

cloudEPg:
  defaults:
    floodOnEncap: disabled
    prefGrMemb: exclude

cloudExtEPSelector:
  defaults:
    isShared: yes

cloudExtEPg:
  defaults:
    floodOnEncap: disabled
    prefGrMemb: exclude
    routeReachability: inter-site

cloudRouterP:
  defaults:
    numInstances: 1
    type: vpn-gw

cloudRsCloudEPgCtx:
  target_name: tnFvCtxName

cloudRsCtxToFlowLog:
  target_name: tnCloudAwsFlowLogPolName

cloudRsToCtx:
  target_name: tnFvCtxName

cloudSubnet:
  ip: [ip]
  bitmask: [scope]
  defaults:
    usage: user

cloudSvcEPg:
  defaults:
    accessType: Public
    deploymentType: Unknown
    floodOnEncap: disabled
    matchT: AtleastOne
    prefGrMemb: exclude
    prio: unspecified
    type: Unknown

cloudtemplateBgpIpv4:
  ip: [peeraddr]

cloudtemplateIpSecTunnel:
  write_only: [preSharedKey]
  ip: [peeraddr]

cloudtemplateVpnNetwork:
  defaults:
    remoteSiteId: 0

commHttp:
  built_in: true
  defaults:
    accessControlAllowCredential: disabled
    adminSt: disabled
    cliOnlyMode: disabled
    globalThrottleRate: 10000
    globalThrottleSt: disabled
    globalThrottleUnit: r/s
    maxRequestStatusCount: 0
    name: http
    nodeExporter: disabled
    port: 80
    redirectSt: disabled
    serverHeader: enabled
    throttleRate: 2
    throttleSt: enabled
    visoreAccess: enabled

commHttps:
  built_in: true
  bitmask: [sslProtocols]
  defaults:
    accessControlAllowCredential: disabled
    adminSt: enabled
    cliOnlyMode: disabled
    clientCertAuthState: disabled
    dhParam: none
    globalThrottleRate: 10000
    globalThrottleSt: disabled
    globalThrottleUnit: r/s
    maxRequestStatusCount: 0
    name: https
    nodeExporter: disabled
    port: 443
    serverHeader: enabled
    sslProtocols: "TLSv1.1,TLSv1.2"
    throttleRate: 2
    throttleSt: enabled
    visoreAccess: enabled

commPol:
  defaults:
    strictSecurityOnApicOOBSubnet: false

commRsKeyRing:
  built_in: true
  target_name: tnPkiKeyRingName

commShellinabox:
  built_in: true
  defaults:
    adminSt: disabled
    descr: Shellinabox server
    name: shellinabox

commSsh:
  built_in: true
  bitmask: [hostkeyAlgos, kexAlgos, sshCiphers, sshMacs]
  defaults:
    adminSt: enabled
    hostkeyAlgos: "rsa-sha2-256,rsa-sha2-512,ssh-ed25519"
    kexAlgos: "diffie-hellman-group14-sha256,diffie-hellman-group16-sha512,curve25519-sha256@libssh.org,ecdh-sha2-nistp521,ecdh-sha2-nistp384,ecdh-sha2-nistp256,curve25519-sha256"
    name: ssh
    passwordAuth: enabled
    port: 22
    sshCiphers: "aes128-ctr,aes192-ctr,aes256-ctr,aes128-gcm@openssh.com,aes256-gcm@openssh.com,chacha20-poly1305@openssh.com"
    sshMacs: "hmac-sha2-256,hmac-sha2-512,hmac-sha2-256-etm@openssh.com,hmac-sha2-512-etm@openssh.com"

commTelnet:
  built_in: true
  defaults:
    adminSt: disabled
    name: telnet
    port: 23

configExportP:
  defaults:
    adminSt: untriggered
    format: json
    includeSecureFields: yes
    maxSnapshotCount: global-limit
    snapshot: no

configImportP:
  defaults:
    adminSt: untriggered
    failOnDecryptErrors: yes
    importMode: atomic
    importType: merge
    snapshot: no

configRsExportScheduler:
  target_name: tnTrigSchedPName

configRsImportSource:
  target_name: tnFileRemotePathName

configRsRemotePath:
  target_name: tnFileRemotePathName

coppProtoClassP:
  bitmask: [matchProto]
  defaults:
    burst: 10
    matchProto: 0
    rate: 10

datetimeNtpAuthKey:
  write_only: [key]

dhcpLbl:
  defaults:
    owner: infra

dhcpRelayP:
  defaults:
    mode: visible
    owner: infra

dhcpRsDhcpOptionPol:
  target_name: tnDhcpOptionPolName

dnsProv:
  ip: [addr]

dwdmIfPol:
  constants: {fcotChannelNumber: dwdm_channel}
  defaults:
    fcotChannelNumber: Channel32

eigrpCtxAfPol:
  defaults:
    actIntvl: 3
    extDist: 170
    intDist: 90
    maxPaths: 8
    metricStyle: narrow

eigrpIfPol:
  bitmask: [ctrl]

epLoopProtectP:
  bitmask: [action]

fabricExplicitGEp:
  defaults:
    id: 0

fabricHIfPol:
  defaults:
    autoNeg: on
    dfeDelayMs: 0
    emiRetrain: disable
    fecMode: inherit
    linkDebounce: 100
    portPhyMediaType: auto
    speed: inherit

fabricLinkFlapPol:
  defaults:
    linkFlapErrorMax: 30
    linkFlapErrorSeconds: 420

fabricNodeControl:
  bitmask: [control]
  bitmask_zero: {control: None}
  defaults:
    control: None
    featureSel: telemetry

fabricPortConfig:
  read_only: [operationalAssocGrp, operationalAssocSubGrp, portDn, pcPortDn]

fabricRsVpcInstPol:
  target_name: tnVpcInstPolName

fcIfPol:
  defaults:
    automaxspeed: 32G
    fillPattern: IDLE
    portMode: f
    rxBBCredit: 64
    speed: auto
    trunkMode: trunk-off

fhsBDPol:
  defaults:
    ipInspectAdminSt: enabled-both
    raGuardAdminSt: enabled
    srcGuardAdminSt: enabled-both

fhsRaGuardPol:
  defaults:
    managedConfigCheck: false
    managedConfigFlag: false
    maxHopLimit: 0
    maxRouterPref: disabled
    minHopLimit: 0
    otherConfigCheck: false
    otherConfigFlag: false

fhsTrustCtrlPol:
  defaults:
    hasDhcpv4Server: false
    hasDhcpv6Server: false
    hasIpv6Router: false
    trustArp: false
    trustNd: false
    trustRa: false

fileRemotePath:
  write_only: [identityPrivateKeyContents, identityPrivateKeyPassphrase, identityPublicKeyContents, userPasswd]
  defaults:
    authType: usePassword
    protocol: sftp
    remotePort: 0

firmwareFwP:
  defaults:
    effectiveOnReboot: no
    ignoreCompat: no
    versionCheckOverride: untriggered

firmwareOSource:
  write_only: [identityPrivateKeyContents, identityPrivateKeyPassphrase, identityPublicKeyContents, password]
  defaults:
    authPass: password
    authType: usePassword
    dnldTaskFlip: yes
    loadCatalogIfExistsAndNewer: yes

firmwareRsFwgrpp:
  target_name: tnFirmwareFwPName

fvAEPg:
  read_only: [pcTag, scope]
  bitmask: [fwdCtrl]
  bitmask_zero: {fwdCtrl: none}
  defaults:
    floodOnEncap: disabled
    hasMcastSource: false
    isAttrBasedEPg: false
    matchT: AtleastOne
    pcEnfPref: unenforced
    prefGrMemb: exclude
    prio: unspecified
    shutdown: false

fvAccP:
  defaults:
    encap: unknown

fvAp:
  defaults:
    prio: unspecified

fvBD:
  read_only: [pcTag, scope, seg]
  ip: [llAddr]
  mac: [mac, vmac]
  bitmask: [epMoveDetectMode]
  defaults:
    OptimizeWanBandwidth: no
    arpFlood: no
    enableRogueExceptMac: false
    epClear: no
    hostBasedRouting: false
    intersiteBumTrafficAllow: false
    intersiteL2Stretch: no
    ipLearning: true
    ipv6McastAllow: false
    limitIpLearnToSubnets: true
    llAddr: "::"
    mac: "00:22:BD:F8:19:FF"
    mcastARPDrop: true
    mcastAllow: false
    multiDstPktAct: bd-flood
    serviceBdRoutingDisable: no
    type: regular
    unicastRoute: yes
    unkMacUcastAct: proxy
    unkMcastAct: flood
    v6unkMcastAct: flood
    vmac: not-applicable

fvCrtrn:
  defaults:
    match: any
    prec: 0
    scope: scope-bd

fvCtx:
  read_only: [pcTag, scope, seg]
  defaults:
    bdEnforcedEnable: false
    ipDataPlaneLearning: enabled
    knwMcastAct: permit
    pcEnfDir: ingress
    pcEnfPref: enforced
    vrfIndex: 0

fvESg:
  read_only: [pcTag, scope]
  defaults:
    floodOnEncap: disabled
    matchT: AtleastOne
    pcEnfPref: unenforced
    prefGrMemb: exclude
    prio: unspecified
    shutdown: false

fvEpAnycast:
  mac: [mac]

fvEpIpTag:
  ip: [ip]
  defaults:
    id: 0

fvEpMacTag:
  mac: [mac]
  defaults:
    id: 0

fvEpNlb:
  mac: [mac]

fvEpRetPol:
  constants: {bounceAgeIntvl: ageing, localEpAgeIntvl: ageing, remoteEpAgeIntvl: ageing}
  defaults:
    bounceAgeIntvl: 630
    bounceTrig: protocol
    holdIntvl: 300
    localEpAgeIntvl: 900
    moveFreq: 256
    remoteEpAgeIntvl: 300

fvExtRoutableUcastConnP:
  ip: [addr]

fvFBRMember:
  ip: [rnhAddr]

fvFBRoute:
  ip: [fbrPrefix]

fvFabricExtConnP:
  defaults:
    siteId: 0

fvIPSLAMonitoringPol:
  defaults:
    ipv4Tos: 0
    ipv6TrfClass: 0
    reqDataSize: 28
    slaDetectMultiplier: 3
    slaFrequency: 60
    slaType: icmp
    threshold: 900
    timeout: 900

fvIntersiteConnP:
  ip: [addr]

fvIp:
  ip: [addr]

fvIpAttr:
  ip: [ip]
  defaults:
    ip: 0.0.0.0
    usefvSubnet: false

fvMacAttr:
  mac: [mac]
  defaults:
    mac: "00:00:00:00:00:00"

fvPeeringP:
  write_only: [password]
  defaults:
    type: automatic_with_full_mesh

fvRemoteId:
  constants: {remoteCtxPcTag: pc_tag, remotePcTag: pc_tag}
  defaults:
    remoteCtxPcTag: 0
    remotePcTag: 0

fvRogueExceptionMac:
  mac: [mac]

fvRsABDPolMonPol:
  target_name: tnMonEPGPolName

fvRsAEPgMonPol:
  target_name: tnMonEPGPolName

fvRsAepAtt:
  target_name: tnInfraAttEntityPName
  defaults:
    encap: unknown
    instrImedcy: lazy
    mode: regular
    primaryEncap: unknown

fvRsApMonPol:
  target_name: tnMonEPGPolName

fvRsBDSubnetToOut:
  target_name: tnL3extOutName

fvRsBDSubnetToProfile:
  target_name: tnRtctrlProfileName

fvRsBDToFhs:
  target_name: tnFhsBDPolName

fvRsBDToNdP:
  built_in: true
  target_name: tnNdIfPolName

fvRsBDToNetflowMonitorPol:
  target_name: tnNetflowMonitorPolName

fvRsBDToOut:
  target_name: tnL3extOutName

fvRsBDToProfile:
  target_name: tnRtctrlProfileName

fvRsBDToRelayP:
  target_name: tnDhcpRelayPName

fvRsBd:
  built_in: true
  target_name: tnFvBDName

fvRsBdToEpRet:
  built_in: true
  target_name: tnFvEpRetPolName
  defaults:
    resolveAct: resolve

fvRsBgpCtxPol:
  built_in: true
  target_name: tnBgpCtxPolName

fvRsCons:
  target_name: tnVzBrCPName
  defaults:
    intent: install
    prio: unspecified

fvRsConsIf:
  target_name: tnVzCPIfName
  defaults:
    prio: unspecified

fvRsCtx:
  built_in: true
  target_name: tnFvCtxName

fvRsCtxMonPol:
  target_name: tnMonEPGPolName

fvRsCtxToBgpCtxAfPol:
  target_name: tnBgpCtxAfPolName

fvRsCtxToEigrpCtxAfPol:
  target_name: tnEigrpCtxAfPolName

fvRsCtxToEpRet:
  built_in: true
  target_name: tnFvEpRetPolName

fvRsCtxToExtRouteTagPol:
  built_in: true
  target_name: tnL3extRouteTagPolName

fvRsCtxToOspfCtxPol:
  target_name: tnOspfCtxPolName

fvRsCustQosPol:
  built_in: true
  target_name: tnQosCustomPolName

fvRsDomAtt:
  ip: [ipamDhcpOverride, ipamGateway]
  defaults:
    apiMode: mgmt
    bindingType: none
    classPref: encap
    encap: unknown
    encapMode: auto
    epgCos: Cos0
    epgCosPref: disabled
    instrImedcy: lazy
    ipamDhcpOverride: 0.0.0.0
    ipamEnabled: false
    ipamGateway: 0.0.0.0
    netflowDir: both
    netflowPref: disabled
    numPorts: 0
    portAllocation: none
    primaryEncap: unknown
    primaryEncapInner: unknown
    resImedcy: lazy
    secondaryEncapInner: unknown
    switchingMode: native
    untagged: false
    vnetOnly: false

fvRsDppPol:
  target_name: tnQosDppPolName

fvRsFcPathAtt:
  defaults:
    vsan: unknown
    vsanMode: regular

fvRsIgmpsn:
  built_in: true
  target_name: tnIgmpSnoopPolName

fvRsIntraEpg:
  target_name: tnVzBrCPName
  defaults:
    intent: install

fvRsMldsn:
  built_in: true
  target_name: tnMldSnoopPolName

fvRsNdPfxPol:
  target_name: tnNdPfxPolName

fvRsNodeAtt:
  defaults:
    encap: unknown
    instrImedcy: lazy
    mode: regular

fvRsOspfCtxPol:
  built_in: true
  target_name: tnOspfCtxPolName

fvRsOtmListMember:
  defaults:
    weight: 10

fvRsPathAtt:
  defaults:
    encap: unknown
    instrImedcy: lazy
    mode: regular
    primaryEncap: unknown

fvRsProtBy:
  target_name: tnVzTabooName

fvRsProv:
  target_name: tnVzBrCPName
  defaults:
    intent: install
    matchT: AtleastOne
    prio: unspecified

fvRsScope:
  built_in: true
  target_name: tnFvCtxName

fvRsTenantMonPol:
  built_in: true
  target_name: tnMonEPGPolName

fvRsTrustCtrl:
  target_name: tnFhsTrustCtrlPolName

fvSCrtrn:
  defaults:
    match: any

fvSiteAssociated:
  defaults:
    siteId: 0
    siteStretched: unspecified

fvStCEp:
  mac: [mac]

fvStIp:
  ip: [addr]

fvSubnet:
  ip: [ip]
  bitmask: [ctrl, scope]
  defaults:
    ipDPLearning: enabled
    preferred: no
    virtual: no

fvTagSelector:
  defaults:
    valueOperator: equals

fvTrackList:
  defaults:
    percentageDown: 0
    percentageUp: 1
    type: percentage
    weightDown: 0
    weightUp: 1

fvTrackMember:
  ip: [dstIpAddr]
  defaults:
    dstIpAddr: 0.0.0.0

fvVip:
  ip: [addr]

fvVmAttr:
  defaults:
    operator: equals
    type: vm-name

fvnsAddrInst:
  ip: [addr]
  defaults:
    addr: 0.0.0.0
    addrType: regular
    skipGwVal: false

fvnsEncapBlk:
  defaults:
    allocMode: inherit
    role: external

fvnsUcastAddrBlk:
  ip: [from, to]

hostprotRemoteIp:
  ip: [addr]

hostprotRule:
  constants: {fromPort: port, protocol: protocol, toPort: port}

hsrpGroupP:
  read_only: [configIssues]
  ip: [ip]
  mac: [mac]
  bitmask: [configIssues]
  defaults:
    configIssues: none
    groupAf: ipv4
    ipObtainMode: admin

hsrpGroupPol:
  write_only: [key]
  bitmask: [ctrl]
  bitmask_zero: {ctrl: 0}
  defaults:
    ctrl: 0
    helloIntvl: 3000
    holdIntvl: 10000
    preemptDelayMin: 0
    preemptDelayReload: 0
    preemptDelaySync: 0
    prio: 100
    timeout: 0
    type: simple

hsrpIfP:
  defaults:
    version: v1

hsrpIfPol:
  bitmask: [ctrl]
  defaults:
    delay: 0
    reloadDelay: 0

hsrpRsGroupPol:
  target_name: tnHsrpGroupPolName

hsrpRsIfPol:
  target_name: tnHsrpIfPolName

hsrpSecVip:
  read_only: [configIssues]
  ip: [ip]
  bitmask: [configIssues]
  defaults:
    configIssues: none

igmpIfPol:
  bitmask: [ifCtrl]
  defaults:
    grpTimeout: 260
    lastMbrCnt: 2
    lastMbrRespTime: 1
    querierTimeout: 255
    queryIntvl: 125
    robustFac: 2
    rspIntvl: 10
    startQueryCnt: 2
    ver: v2

igmpSnoopPol:
  bitmask: [ctrl]
  defaults:
    adminSt: enabled
    lastMbrIntvl: 1
    queryIntvl: 125
    rspIntvl: 10
    startQueryCnt: 2
    startQueryIntvl: 31
    ver: v3

igmpStateLPol:
  constants: {max: entries}

infraAccBndlGrp:
  defaults:
    lagT: link

infraBrkoutPortGrp:
  defaults:
    brkoutMap: none

infraPortBlk:
  defaults:
    fromCard: 1
    fromPort: 1
    toCard: 1
    toPort: 1

infraPortConfig:
  read_only: [operationalAssocGrp, operationalAssocSubGrp, portDn, pcPortDn]

infraRsAccBaseGrp:
  defaults:
    fexId: 101

infraRsBfdIpv4InstPol:
  target_name: tnBfdIpv4InstPolName

infraRsBfdIpv6InstPol:
  target_name: tnBfdIpv6InstPolName

infraRsBfdMhIpv4InstPol:
  target_name: tnBfdMhIpv4InstPolName

infraRsBfdMhIpv6InstPol:
  target_name: tnBfdMhIpv6InstPolName

infraRsCdpIfPol:
  target_name: tnCdpIfPolName

infraRsCoppIfPol:
  target_name: tnCoppIfPolName

infraRsDwdmIfPol:
  target_name: tnDwdmIfPolName

infraRsEquipmentFlashConfigPol:
  target_name: tnEquipmentFlashConfigPolName

infraRsFcFabricPol:
  target_name: tnFcFabricPolName

infraRsFcIfPol:
  target_name: tnFcIfPolName

infraRsFcInstPol:
  target_name: tnFcInstPolName

infraRsFuncToEpg:
  defaults:
    instrImedcy: lazy
    mode: regular

infraRsHIfPol:
  target_name: tnFabricHIfPolName

infraRsIaclLeafProfile:
  target_name: tnIaclLeafProfileName

infraRsIaclSpineProfile:
  target_name: tnIaclSpineProfileName

infraRsL2IfPol:
  target_name: tnL2IfPolName

infraRsL2NodeAuthPol:
  target_name: tnL2NodeAuthPolName

infraRsL2PortAuthPol:
  target_name: tnL2PortAuthPolName

infraRsL2PortSecurityPol:
  target_name: tnL2PortSecurityPolName

infraRsLacpInterfacePol:
  target_name: tnLacpIfPolName

infraRsLacpPol:
  target_name: tnLacpLagPolName

infraRsLeafCoppProfile:
  target_name: tnCoppLeafProfileName

infraRsLeafPGrpToCdpIfPol:
  target_name: tnCdpIfPolName

infraRsLeafPGrpToLldpIfPol:
  target_name: tnLldpIfPolName

infraRsLldpIfPol:
  target_name: tnLldpIfPolName

infraRsMacsecIfPol:
  target_name: tnMacsecIfPolName

infraRsMcpIfPol:
  target_name: tnMcpIfPolName

infraRsMonBrkoutInfraPol:
  target_name: tnMonInfraPolName

infraRsMonFexInfraPol:
  target_name: tnMonInfraPolName

infraRsMonIfInfraPol:
  target_name: tnMonInfraPolName

infraRsMonNodeInfraPol:
  target_name: tnMonInfraPolName

infraRsMstInstPol:
  target_name: tnStpInstPolName

infraRsNetflowMonitorPol:
  target_name: tnNetflowMonitorPolName

infraRsNetflowNodePol:
  target_name: tnNetflowNodePolName

infraRsPoeIfPol:
  target_name: tnPoeIfPolName

infraRsPoeInstPol:
  target_name: tnPoeInstPolName

infraRsQosDppIfPol:
  target_name: tnQosDppPolName

infraRsQosEgressDppIfPol:
  target_name: tnQosDppPolName

infraRsQosIngressDppIfPol:
  target_name: tnQosDppPolName

infraRsQosPfcIfPol:
  target_name: tnQosPfcIfPolName

infraRsQosSdIfPol:
  target_name: tnQosSdIfPolName

infraRsSpanVDestGrp:
  target_name: tnSpanVDestGrpName

infraRsSpanVSrcGrp:
  target_name: tnSpanVSrcGrpName

infraRsSpineBfdIpv4InstPol:
  target_name: tnBfdIpv4InstPolName

infraRsSpineBfdIpv6InstPol:
  target_name: tnBfdIpv6InstPolName

infraRsSpineCoppProfile:
  target_name: tnCoppSpineProfileName

infraRsSpinePGrpToCdpIfPol:
  target_name: tnCdpIfPolName

infraRsSpinePGrpToLldpIfPol:
  target_name: tnLldpIfPolName

infraRsStormctrlIfPol:
  target_name: tnStormctrlIfPolName

infraRsStpIfPol:
  target_name: tnStpIfPolName

infraRsTopoctrlFastLinkFailoverInstPol:
  target_name: tnTopoctrlFastLinkFailoverInstPolName

infraRsTopoctrlFwdScaleProfPol:
  target_name: tnTopoctrlFwdScaleProfilePolName

infraSetPol:
  bitmask: [opflexpSslProtocols]

infraSubPortBlk:
  defaults:
    fromCard: 1
    fromPort: 1
    fromSubPort: 1
    toCard: 1
    toPort: 1
    toSubPort: 1

ipNexthopEpP:
  ip: [nhAddr]

ipNexthopP:
  constants: {pref: unspecified}
  ip: [nhAddr]
  defaults:
    pref: unspecified
    type: prefix

ipRouteP:
  ip: [ip]
  bitmask: [rtCtrl]
  bitmask_zero: {rtCtrl: unspecified}
  defaults:
    aggregate: no
    pref: 1
    rtCtrl: unspecified

l2IfPol:
  defaults:
    qinq: disabled
    vepa: disabled
    vlanScope: global

l2InstPol:
  defaults:
    fabricMtu: 9000
    managementMtu: 9000

l2PortAuthCfgPol:
  defaults:
    macAuth: eap
    maxReauthReq: 2
    maxReq: 2
    reAuth: false
    reAuthPeriod: 3600
    serverTimeout: 30
    suppTimeout: 30
    txPeriod: 30

l2PortAuthPol:
  defaults:
    adminSt: disabled
    hostMode: single-host

l2PortSecurityPol:
  defaults:
    maximum: 0
    timeout: 60
    violation: protect

l2extInstP:
  defaults:
    floodOnEncap: disabled
    matchT: AtleastOne
    prefGrMemb: exclude
    prio: unspecified
    targetDscp: unspecified

l2extOut:
  defaults:
    targetDscp: unspecified

l2extRsEBd:
  target_name: tnFvBDName

l3IfPol:
  defaults:
    bfdIsis: disabled

l3extConsLbl:
  defaults:
    owner: infra

l3extDefaultRouteLeakP:
  bitmask: [scope]

l3extInstP:
  read_only: [pcTag, scope]
  constants: {targetDscp: dscp}
  defaults:
    floodOnEncap: disabled
    matchT: AtleastOne
    pcEnfPref: unenforced
    prefGrMemb: exclude
    prio: unspecified
    targetDscp: unspecified

l3extIntersiteLoopBackIfP:
  ip: [addr]

l3extIp:
  ip: [addr]
  defaults:
    ipv6Dad: enabled

l3extLNodeP:
  read_only: [configIssues]
  bitmask: [configIssues]
  defaults:
    targetDscp: unspecified

l3extLoopBackIfP:
  ip: [addr]

l3extMember:
  ip: [addr, llAddr]
  defaults:
    addr: 0.0.0.0
    ipv6Dad: enabled
    llAddr: "::"

l3extOut:
  bitmask: [enforceRtctrl]
  defaults:
    mplsEnabled: no
    targetDscp: unspecified

l3extRouteTagPol:
  defaults:
    tag: 4294967295

l3extRsArpIfPol:
  target_name: tnArpIfPolName

l3extRsDampeningPol:
  target_name: tnRtctrlProfileName

l3extRsEctx:
  target_name: tnFvCtxName

l3extRsEgressQosDppPol:
  target_name: tnQosDppPolName

l3extRsIngressQosDppPol:
  target_name: tnQosDppPolName

l3extRsInstPToProfile:
  target_name: tnRtctrlProfileName

l3extRsInterleakPol:
  target_name: tnRtctrlProfileName

l3extRsLIfPCustQosPol:
  target_name: tnQosCustomPolName

l3extRsLIfPToNetflowMonitorPol:
  target_name: tnNetflowMonitorPolName

l3extRsNdIfPol:
  target_name: tnNdIfPolName

l3extRsNodeL3OutAtt:
  read_only: [configIssues]
  ip: [rtrId]
  bitmask: [configIssues]
  defaults:
    configIssues: none
    rtrIdLoopBack: yes

l3extRsPathL3OutAtt:
  constants: {mtu: mtu}
  ip: [addr, llAddr]
  mac: [mac]
  defaults:
    addr: 0.0.0.0
    autostate: disabled
    encap: unknown
    encapScope: local
    ipv6Dad: enabled
    llAddr: "::"
    mac: "00:22:BD:F8:19:FF"
    mode: regular
    mtu: inherit
    targetDscp: unspecified

l3extRsRedistributePol:
  target_name: tnRtctrlProfileName

l3extRsSubnetToProfile:
  target_name: tnRtctrlProfileName

l3extSubnet:
  ip: [ip]
  bitmask: [aggregate, scope]

l3extVirtualLIfP:
  constants: {mtu: mtu}
  ip: [addr, llAddr]
  mac: [mac]
  defaults:
    addr: 0.0.0.0
    autostate: disabled
    encapScope: local
    ifInstT: unspecified
    ipv6Dad: enabled
    llAddr: "::"
    mode: regular
    mtu: inherit
    targetDscp: unspecified

lacpEnhancedLagPol:
  defaults:
    id: 0
    lbmode: src-dst-ip
    mode: active
    numLinks: 2

lacpLagPol:
  bitmask: [ctrl]
  defaults:
    maxLinks: 16
    minLinks: 1
    mode: off

leakInternalPrefix:
  ip: [ip]

leakInternalSubnet:
  ip: [ip]

licenseLicPolicy:
  actions: [regAdminState]
  write_only: [regTokenId]

lldpIfPol:
  defaults:
    adminRxSt: enabled
    adminTxSt: enabled
    portDCBXPVer: CEE

lldpInstPol:
  bitmask: [optTlvSel]

macsecKeyPol:
  write_only: [preSharedKey]

maintMaintGrp:
  defaults:
    fwtype: switch
    type: range

maintMaintP:
  defaults:
    adminSt: untriggered
    graceful: no
    ignoreCompat: no
    notifCond: notifyOnlyOnFailures
    runMode: pauseOnlyOnFailures
    versionCheckOverride: untriggered

maintRsMgrpp:
  target_name: tnMaintMaintPName

maintRsPolScheduler:
  target_name: tnTrigSchedPName

mcpIfPol:
  defaults:
    adminSt: enabled
    gracePeriod: 3
    gracePeriodMsec: 0
    maxPduPerVlanLimit: 256
    mcpMode: off
    mcpPduPerVlan: on
    strictInitDelayTime: 0
    strictTxFreq: 0
    strictTxFreqMsec: 500

mcpInstPol:
  write_only: [key]
  bitmask: [ctrl]

mgmtInB:
  defaults:
    floodOnEncap: disabled
    matchT: AtleastOne
    prefGrMemb: exclude
    prio: unspecified

mgmtInstP:
  read_only: [pcTag, scope]
  defaults:
    prio: unspecified

mgmtOoB:
  defaults:
    prio: unspecified

mgmtRsInBStNode:
  ip: [addr, gw, v6Addr, v6Gw]
  defaults:
    addr: 0.0.0.0
    gw: 0.0.0.0
    v6Addr: "::"
    v6Gw: "::"

mgmtRsMgmtBD:
  target_name: tnFvBDName

mgmtRsOoBCons:
  target_name: tnVzOOBBrCPName
  defaults:
    prio: unspecified

mgmtRsOoBStNode:
  ip: [addr, gw, v6Addr, v6Gw]
  defaults:
    addr: 0.0.0.0
    gw: 0.0.0.0
    v6Addr: "::"
    v6Gw: "::"

mgmtSubnet:
  ip: [ip]

mldSnoopPol:
  bitmask: [ctrl]
  defaults:
    adminSt: disabled
    lastMbrIntvl: 1
    queryIntvl: 125
    rspIntvl: 10
    startQueryCnt: 2
    startQueryIntvl: 31
    ver: v2

mplsNodeSidP:
  ip: [loopbackAddr]
  defaults:
    loopbackAddr: 0.0.0.0

ndIfPol:
  bitmask: [ctrl]
  bitmask_zero: {ctrl: unspecified}
  defaults:
    hopLimit: 64
    mtu: 9000
    nsIntvl: 1000
    nsRetries: 3
    nudRetryBase: 1
    nudRetryInterval: 1000
    nudRetryMaxAttempts: 3
    raIntvl: 600
    raLifetime: 1800
    reachableTime: 0
    retransTimer: 0

ndPfxPol:
  bitmask: [ctrl]

netflowExporterPol:
  ip: [dstAddr, srcAddr]
  constants: {dscp: netflow_exporter_pol_dscp, dstPort: port}
  defaults:
    dscp: CS2
    dstAddr: 0.0.0.0
    dstPort: unspecified
    sourceIpType: custom-src-ip
    srcAddr: 0.0.0.0
    ver: v9

netflowRecordPol:
  bitmask: [collect, match]
  bitmask_zero: {match: unspecified}
  defaults:
    collect: src-intf

netflowRsMonitorToExporter:
  target_name: tnNetflowExporterPolName

netflowRsMonitorToRecord:
  built_in: true
  target_name: tnNetflowRecordPolName

nwsFwPol:
  defaults:
    mode: learning

ospfCtxPol:
  bitmask: [ctrl]
  defaults:
    bwRef: 40000
    dist: 110
    grCtrl: helper
    lsaArrivalIntvl: 1000
    lsaGpPacingIntvl: 10
    lsaHoldIntvl: 5000
    lsaMaxIntvl: 5000
    lsaStartIntvl: 0
    maxEcmp: 8
    maxLsaAction: reject
    maxLsaNum: 20000
    maxLsaResetIntvl: 10
    maxLsaSleepCnt: 5
    maxLsaSleepIntvl: 5
    maxLsaThresh: 75
    spfHoldIntvl: 1000
    spfInitIntvl: 200
    spfMaxIntvl: 5000

ospfExtP:
  bitmask: [areaCtrl]
  defaults:
    areaCost: 1
    areaCtrl: redistribute
    areaType: nssa
    multipodInternal: no

ospfIfP:
  write_only: [authKey]
  defaults:
    authKeyId: 1
    authType: none

ospfIfPol:
  constants: {cost: unspecified}
  bitmask: [ctrl]
  defaults:
    cost: "unspecified(0)"
    deadIntvl: 40
    helloIntvl: 10
    nwT: unspecified
    pfxSuppress: inherit
    prio: 1
    rexmitIntvl: 5
    xmitDelay: 1

ospfRsIfPol:
  target_name: tnOspfIfPolName

ospfRtSummPol:
  constants: {cost: unspecified}
  defaults:
    cost: unspecified
    interAreaEnabled: no
    tag: 0

pimExtP:
  bitmask: [enabledAf]

pimIfPol:
  write_only: [secureAuthKey]
  bitmask: [ctrl]
  defaults:
    authT: none
    drDelay: 3
    drPrio: 1
    helloItvl: 30000
    jpInterval: 60

pimResPol:
  constants: {max: entries}

pimRouteMapEntry:
  ip: [grp, rp, src]
  defaults:
    action: permit
    grp: 0.0.0.0
    rp: 0.0.0.0
    src: 0.0.0.0

pkiEp:
  built_in: true

pkiExportEncryptionKey:
  write_only: [passphrase]
  defaults:
    passphraseKeyDerivationVersion: v1

pkiKeyRing:
  actions: [regen]
  write_only: [key]
  defaults:
    adminState: started
    keyType: RSA
    modulus: mod2048
    regen: false

pkiTP:
  bitmask: [certUsage]
  defaults:
    certUsage: WebSvcOrAuth

pkiWebTokenData:
  bitmask: [sessionRecordFlags]
  defaults:
    maximumValidityPeriod: 24
    uiIdleTimeoutSeconds: 1200
    webtokenTimeoutSeconds: 600

poeIfPol:
  constants: {max: poe_power}
  defaults:
    adminSt: disabled
    consumption: 4000
    max: 30000
    mode: auto
    poeVoiceVlan: unknown
    policeAct: err-dis
    prioHigh: false

psuInstPol:
  defaults:
    adminRdnM: comb

qosDot1PClass:
  constants: {from: dot1p, target: dscp, targetCos: dot1p, to: dot1p}
  defaults:
    prio: unspecified
    target: unspecified
    targetCos: unspecified

qosDppPol:
  constants: {be: burst, burst: burst, conformMarkCos: cos, conformMarkDscp: cos, exceedMarkCos: cos, exceedMarkDscp: cos, violateMarkCos: cos, violateMarkDscp: cos}
  defaults:
    adminSt: disabled
    be: unspecified
    beUnit: unspecified
    burst: unspecified
    burstUnit: unspecified
    conformAction: transmit
    conformMarkCos: unspecified
    conformMarkDscp: unspecified
    exceedAction: drop
    exceedMarkCos: unspecified
    exceedMarkDscp: unspecified
    mode: bit
    pir: 0
    pirUnit: unspecified
    rate: 0
    rateUnit: unspecified
    sharingMode: dedicated
    type: 1R2C
    violateAction: drop
    violateMarkCos: unspecified
    violateMarkDscp: unspecified

qosDscpClass:
  constants: {from: netflow_exporter_pol_dscp, target: dscp, targetCos: dot1p, to: netflow_exporter_pol_dscp}
  defaults:
    prio: unspecified
    target: unspecified
    targetCos: unspecified

qosDscpTransPol:
  constants: {control: dscp, level1: dscp, level2: dscp, level3: dscp, level4: dscp, level5: dscp, level6: dscp, policy: dscp, span: dscp, traceroute: dscp}

qosLlfcIfPol:
  defaults:
    llfcRcvAdminSt: off
    llfcSendAdminSt: off

qosNodropDscpMatchIfPol:
  defaults:
    dscpMatchAdminSt: off

qosPfcIfPol:
  defaults:
    adminSt: auto

qosSdIfPol:
  defaults:
    congClearAction: off
    congDetectMult: 10
    flushAdminSt: false
    flushIntvl: 500

rtctrlCtxP:
  defaults:
    action: permit
    order: 0

rtctrlMatchRtDest:
  ip: [ip]
  defaults:
    fromPfxLen: 0
    toPfxLen: 0

rtctrlProfile:
  defaults:
    autoContinue: false
    type: combinable

rtctrlRsCtxPToSubjP:
  target_name: tnRtctrlSubjPName

rtctrlRsScopeToAttrP:
  target_name: tnRtctrlAttrPName

rtctrlSetAddComm:
  defaults:
    setCriteria: append

rtctrlSetNh:
  ip: [addr]

snmpClientP:
  ip: [addr]

snmpCommunityP:
  write_only: [name]

snmpTrapDest:
  write_only: [secName]

snmpTrapFwdServerP:
  ip: [addr]

snmpUserP:
  write_only: [authKey, privKey]
  defaults:
    authType: hmac-sha1-96
    privType: none

spanFilterEntry:
  constants: {dstPortFrom: port, dstPortTo: port, ipProto: protocol, srcPortFrom: port, srcPortTo: port}

spanSrcGrp:
  defaults:
    adminSt: enabled

stormctrlIfPol:
  constants: {bcBurstPps: packet_rate, bcRatePps: packet_rate, burstPps: packet_rate, mcBurstPps: packet_rate, mcRatePps: packet_rate, ratePps: packet_rate, uucBurstPps: packet_rate, uucRatePps: packet_rate}
  decimal: [bcBurstRate, bcRate, burstRate, mcBurstRate, mcRate, rate, uucBurstRate, uucRate]

stpIfPol:
  bitmask: [ctrl]
  bitmask_zero: {ctrl: unspecified}

synceEthIfPol:
  defaults:
    adminSt: disabled
    qloptype: none
    qlrcvexactval: fsync-ql-common-none
    qlrcvhval: fsync-ql-common-none
    qlrcvlval: fsync-ql-common-none
    qltxexactval: fsync-ql-common-none
    qltxhval: fsync-ql-common-none
    qltxlval: fsync-ql-common-none
    selinput: false
    srcpriority: 100
    ssm: true
    wtr: 5

tacacsSrc:
  bitmask: [incl]
  defaults:
    minSev: info

tacacsTacacsDest:
  write_only: [key]
  defaults:
    authProtocol: pap

tagAnnotation:
  no_annotation: true

tagTag:
  no_annotation: true

telemetryLogServerP:
  ip: [ip]

telemetryStatsServerP:
  ip: [ip]

trigAbsWindowP:
  constants: {concurCap: cap, procCap: cap, timeCap: time_cap}

trigRecurrWindowP:
  constants: {concurCap: cap, procCap: cap, timeCap: time_cap}
  defaults:
    concurCap: unlimited
    day: every-day
    hour: 0
    minute: 0
    nodeUpgInterval: 0
    procBreak: none
    procCap: unlimited
    timeCap: unlimited

vmmCtrlrP:
  bitmask: [msftConfigIssues]
  defaults:
    dvsVersion: unmanaged
    inventoryTrigSt: untriggered
    mode: default
    n1kvStatsMode: enabled
    port: 0
    scope: vm
    seqNum: 0
    statsMode: disabled
    vxlanDeplPref: vxlan

vmmDomP:
  ip: [mcastAddr]
  bitmask: [arpLearning, ctrlKnob]
  defaults:
    accessMode: read-write
    arpLearning: disabled
    aveTimeOut: 30
    configInfraPg: false
    ctrlKnob: epDpVerify
    enableAVE: false
    enableTag: false
    enableVmFolder: false
    encapMode: unknown
    enfPref: hw
    epInventoryType: on-link
    epRetTime: 0
    hvAvailMonitor: false
    mcastAddr: 0.0.0.0
    mode: default
    prefEncapMode: unspecified

vmmUplinkP:
  defaults:
    id: 0

vmmUplinkPCont:
  defaults:
    id: 0

vmmUsrAccP:
  write_only: [pwd]

vnsAbsConnection:
  defaults:
    adjType: L2
    connDir: provider
    connType: external
    directConnect: no
    unicastRoute: yes

vnsAbsGraph:
  defaults:
    type: legacy
    uiTemplateType: UNSPECIFIED

vnsAbsNode:
  defaults:
    funcTemplateType: OTHER
    funcType: GoTo
    isCopy: no
    managed: yes
    routingMode: unspecified
    shareEncap: no

vnsCCredSecret:
  write_only: [value]

vnsL1L2RedirectDest:
  mac: [mac]
  defaults:
    podId: 1

vnsLDevVip:
  defaults:
    activeActive: no
    contextAware: single-Context
    devtype: PHYSICAL
    funcType: GoTo
    isCopy: no
    promMode: no
    svcType: OTHERS
    trunking: no

vnsLIfCtx:
  defaults:
    l3Dest: yes
    permitLog: no

vnsRedirectDest:
  ip: [ip]
  mac: [mac]
  defaults:
    ip2: 0.0.0.0
    podId: 1

vnsRsLDevCtxToRtrCfg:
  target_name: tnVnsRtrCfgName

vnsRsLIfCtxToCustQosPol:
  target_name: tnQosCustomPolName

vnsRtrCfg:
  ip: [rtrId]

vnsSvcRedirectPol:
  defaults:
    AnycastEnabled: no
    destType: L3
    hashingAlgorithm: sip-dip-prototype
    programLocalPodOnly: no
    resilientHashEnabled: no
    thresholdDownAction: permit
    thresholdEnable: no

vpcInstPol:
  defaults:
    deadIntvl: 200

vzAny:
  built_in: true
  read_only: [pcTag]
  defaults:
    matchT: AtleastOne
    prefGrMemb: disabled

vzBrCP:
  defaults:
    prio: unspecified
    scope: context
    targetDscp: unspecified

vzEntry:
  bitmask: [tcpRules]
  constants: {dFromPort: port, dToPort: port, sFromPort: port, sToPort: port, prot: protocol}
  defaults:
    applyToFrag: no
    arpOpc: unspecified
    dFromPort: unspecified
    dToPort: unspecified
    etherT: unspecified
    icmpv4T: unspecified
    icmpv6T: unspecified
    matchDscp: unspecified
    prot: unspecified
    sFromPort: unspecified
    sToPort: unspecified
    stateful: no

vzOOBBrCP:
  constants: {targetDscp: dscp}
  defaults:
    intent: install
    prio: unspecified
    scope: context
    targetDscp: unspecified

vzRsAnyToCons:
  target_name: tnVzBrCPName
  defaults:
    intent: install
    prio: unspecified

vzRsAnyToConsIf:
  target_name: tnVzCPIfName
  defaults:
    prio: unspecified

vzRsAnyToProv:
  target_name: tnVzBrCPName
  defaults:
    intent: install
    matchT: AtleastOne
    prio: unspecified

vzRsDenyRule:
  target_name: tnVzFilterName
  bitmask: [directives]
  bitmask_zero: {directives: none}

vzRsFiltAtt:
  target_name: tnVzFilterName
  bitmask: [directives]
  defaults:
    action: permit
    priorityOverride: default

vzRsInTermGraphAtt:
  target_name: tnVnsAbsGraphName

vzRsOutTermGraphAtt:
  target_name: tnVnsAbsGraphName

vzRsSubjFiltAtt:
  target_name: tnVzFilterName
  bitmask: [directives]
  defaults:
    action: permit
    priorityOverride: default

vzRsSubjGraphAtt:
  target_name: tnVnsAbsGraphName

vzSubj:
  defaults:
    consMatchT: AtleastOne
    provMatchT: AtleastOne
    revFltPorts: yes
    targetDscp: unspecified

vzTaboo:
  read_only: [scope]

xcvrZRIfPol:
  defaults:
    adminSt: disabled
    cdMax: 2400
    cdMin: "-2400"
    dacRate: 1x1
    dwdmCarrier: 100MHzFrequency
    fecMode: cFEC
    frequency100MHz: 1931000
    frequency50GHz: 19310
    ituChannel50GHz: 61
    modulation: 16QAM
    muxponder: 1x400
    transmitPower: "-190"
    wavelength50GHz: 1552524

xcvrZRPIfPol:
  defaults:
    adminSt: disabled
    cdMax: 13000
    cdMin: "-13000"
    dacRate: 1x1.25
    dwdmCarrier: 100MHzFrequency
    fecMode: oFEC
    frequency100MHz: 1911500
    frequency50GHz: 19115
    ituChannel50GHz: 1
    modulation: 16QAM
    muxponder: 1x400
    transmitPower: "-190"
    wavelength50GHz: 1528773
