# What the files in table/ share. table/README.md explains the form.

places:
  schema: /schemas[id={schema_id}]
  here: /schemas/{schema_id}/templates/{template_name}
  template: $schema/templates[name={template_name}]
  site: $schema/sites[siteId={site_id}][templateName={template_name}]
  siteBD: $site/bds[bdRef=$here/bds/{bd_name}]
  siteVRF: $site/vrfs[vrfRef=$here/vrfs/{vrf_name}]
  siteEPG: $site/anps[anpRef=$here/anps/{anp_name}]/epgs[epgRef=$here/anps/{anp_name}/epgs/{epg_name}]
  tenantPolicies: /templates[id={template_id}]/tenantPolicyTemplate/template
  fabricPolicies: /templates[id={template_id}]/fabricPolicyTemplate/template
  fabricResources: /templates[id={template_id}]/fabricResourceTemplate/template

# The members that no resource manages, and that the baseline must see all the same, with their defaults.
watched:
  $template/vrfs[name={name}]/pcEnfPref: enforced

# The members that are not plain strings. a/b is b only where it lies in a.
types:
  flag: [
    advancedIntfConfig/tag, advertiseSubnet, allowMicroSegmentation, anycast, arpFlood, bfd, bfdPol/ifControl,
    certificates/default, configStaticMac, enable, enableFastLeaveControl, enablePduPerVlan, enableQuerierControl,
    enableReportLinkLocalGroups, enableV3Asm, fvSubnet, hostBasedRouting, ignoreMtu, includeAllSubnets,
    intersiteBumTrafficAllow, isBackUp, isBackupRedirectIP, isRedirect, isTGWAttachment, isTrusted, isVpnGatewayRouter,
    l2Stretch, l3MCast, mCastSource, maintenanceMode, matchOnlyFragments, noDefaultGateway, nodeProfileOverride,
    optimizeWanBandwidth, passiveParticipation, podAwareRedirection, preferredGroup, primary, promiscuousMode,
    protectPortDisable, proxyArp, querier, redirect, resilientHashing, rewriteSourceMac, selectionInputEnabled, shared,
    siteAwarePolicyEnforcementMode, stateful, syncStateMsgEnabled, trunkingPort, uSegEpg, unicastRouting, useServerVrf,
    virtual, vzAnyEnabled]
  number: [
    announceIntvl, announceTimeout, bringUpDelay, cost, deadInterval, debounceInterval, delayIntvl, detectionMultiplier,
    echoRxInterval, fabAnnounceIntvl, fabAnnounceTimeout, fabDelayIntvl, fabSyncIntvl, from, globalDomain, gracePeriod,
    gracePeriodMsec, groupTimeout, helloInterval, index, initialDelayTime, interval, ipv4ToS, ipv6TrfClass, keyServerPrio,
    lastMemberCount, lastMemberQueryInterval, lastMemberResponseInterval, lat, localPriority, long, loopDetectMultFactor,
    maxLinks, maxPrefixes, maxThreshold, maximumMulticastEntries, microSegVlan, minLinks, minRxInterval, minThreshold,
    minTxInterval, numOfApprovers, numPorts, options/id, order, ospfIntfPol/prio, percentageDown, percentageUp, port,
    portEncapVlan, prio1, prio2, ptp/domain, querierTimeout, queryInterval, queryResponseInterval, redirectPort,
    reqDataSize, reservedMulticastEntries, restartTime, retransmitInterval, robustnessFactor, sakExpiryTime,
    slaDetectMultiplier, slaFrequency, slaPort, srcPriority, startQueryCount, startQueryInterval, syncIntvl, threshold,
    timeout, to, transmitDelay, txFreq, txFreqMsec, unhealthyThreshold, version, vlan, waitToRestore, weight, weightDown,
    weightUp, windowSize]
  decimal: [latitude, longitude] # a number in a string
  address: [additionalTrackingIP, destIP, group, ip, ipAddress, mac, rp, source, vmac]
  port: [destinationFrom, destinationTo, sourceFrom, sourceTo]
  url: [common/urls] # Nexus Dashboard adds the port
  boxed: [siteIds, templateSubType] # one string in a list
