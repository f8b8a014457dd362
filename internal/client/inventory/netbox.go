package inventory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/netdrift/netdrift/internal/client/rest"
)

const (
	pageSize   = "500" // a server may allow fewer
	maxDevices = 200_000
)

// Device is what netdrift takes from a device in NetBox.
type Device struct {
	ID      int
	Name    string
	Address string            // its primary IP address without the prefix length, or ""
	Labels  map[string]string // site, role, tenant, device_platform and device_type, as far as they are set
	// CustomFields holds the custom fields whose value is a text, a number or a boolean.
	CustomFields map[string]string
}

type named struct {
	Slug string `json:"slug"`
}

type netBoxDevice struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	PrimaryIP struct {
		Address string `json:"address"`
	} `json:"primary_ip"`
	Site         named                      `json:"site"`
	Role         named                      `json:"role"`
	DeviceRole   named                      `json:"device_role"` // before NetBox 3.6
	Tenant       named                      `json:"tenant"`
	Platform     named                      `json:"platform"`
	DeviceType   named                      `json:"device_type"`
	CustomFields map[string]json.RawMessage `json:"custom_fields"`
}

type netBoxPage struct {
	Count   *int           `json:"count"`
	Next    string         `json:"next"`
	Results []netBoxDevice `json:"results"`
}

// NetBox returns the devices that a filter selects, or an error if the pages do not add up to all of them.
// Without a status in the filter, it asks for the active ones.
func NetBox(ctx context.Context, server Server, filter url.Values) ([]Device, error) {
	client := rest.Client(server.TLS, rest.Route{Proxy: http.ProxyFromEnvironment})
	defer client.CloseIdleConnections()
	scheme := "Token"
	if strings.HasPrefix(server.Token, "nbt_") { // a token of version 2
		scheme = "Bearer"
	}
	query := url.Values{"status": {"active"}, "limit": {pageSize}, "ordering": {"id"}, "exclude": {"config_context"}}
	maps.Copy(query, filter)
	list := strings.TrimSuffix(strings.TrimRight(server.URL, "/"), "/api") + "/api/dcim/devices/?"

	var devices []Device
	seen, count := map[int]bool{}, -1
	for next := query.Encode(); next != ""; {
		body, err := server.get(ctx, client, list+next, scheme)
		if err != nil {
			return nil, err
		}
		var page netBoxPage
		if json.Unmarshal(body, &page) != nil || page.Count == nil {
			return nil, errors.New("the answer is not NetBox's list of devices")
		}
		if count >= 0 && count != *page.Count {
			return nil, errListChanged
		}
		count = *page.Count
		if count > maxDevices {
			return nil, fmt.Errorf("the filter selects more than %d devices", maxDevices)
		}
		for _, device := range page.Results {
			if seen[device.ID] || len(devices) == count {
				return nil, errListChanged
			}
			seen[device.ID], devices = true, append(devices, device.device())
		}
		// Only the link's query is followed. Behind a proxy its host is often wrong, and the token must go to no other.
		_, next, _ = strings.Cut(page.Next, "?")
		if len(page.Results) == 0 {
			break
		}
	}
	if len(devices) != count {
		return nil, fmt.Errorf("its pages hold %d of %d devices", len(devices), count)
	}
	return devices, nil
}

var errListChanged = errors.New("the list changed while its pages were read")

func (d netBoxDevice) device() Device {
	device := Device{ID: d.ID, Name: d.Name, Labels: map[string]string{}, CustomFields: map[string]string{}}
	device.Address, _, _ = strings.Cut(d.PrimaryIP.Address, "/")
	for name, slug := range map[string]string{
		"site": d.Site.Slug, "role": cmp.Or(d.Role.Slug, d.DeviceRole.Slug), "tenant": d.Tenant.Slug,
		"device_platform": d.Platform.Slug, "device_type": d.DeviceType.Slug,
	} {
		if slug != "" {
			device.Labels[name] = slug
		}
	}
	for name, raw := range d.CustomFields {
		var text string
		if json.Unmarshal(raw, &text) != nil && raw[0] != '{' && raw[0] != '[' {
			text = string(raw)
		}
		if text != "" {
			device.CustomFields[name] = text
		}
	}
	return device
}
