package password

import (
	"strings"
	"testing"

	"github.com/netdrift/netdrift/model"
)

func TestHashGivesWhatADeviceShows(t *testing.T) {
	for shown, secret := range map[string]string{
		// From openssl passwd -1.
		"$1$aB3x$9usjfFTsVRoxlSylqG.n/0": "pässword with more than sixteen bytes",
		// From hashcat's example hashes.
		"$1$28772684$iEwNOgGugqO9.bIz5sk8k/":                            "hashcat",
		"$8$TnGX/fE4KGHOVU$pEhnEvxrvaynpi8j4f.EMHr6M.FzU8xnZnBr/tJdFWk": "hashcat",
		"$9$2MJBozw/9R3UsU$2lFhcKvpghcyw8deP25GOfyZaagyUOGBymkryvOdfo6": "hashcat",
	} {
		_, scheme := Read(shown, "")
		if got := Hash(secret, scheme); got != shown {
			t.Errorf("got %s, want %s", got, shown)
		}
		if salt := strings.Split(shown, "$")[2]; strings.Contains(scheme, salt) {
			t.Errorf("the scheme %s repeats a part of %s", scheme, shown)
		}
	}
}

func TestRead(t *testing.T) {
	const type6 = `Hd]hVbOZ^aGYWcfZPNeVSRUgMAAB`
	for _, c := range []struct{ value, encoding, text, scheme string }{
		{"cisco", "", "cisco", ""},
		{"0822455D0A16", "7", "cisco", ""},
		{"02050D480809", "", "cisco", ""},
		{"cisco", "7", "cisco", model.Opaque},
		{"anything", "6", "anything", model.Opaque},
		{type6, "", type6, model.Opaque},
		{type6, "0", type6, ""},
		{"$14$abcd$efgh$ijkl", "9", "$14$abcd$efgh$ijkl", model.Opaque},
		{"********", "9", "", ""},
		{"<removed>", "0", "", ""},
	} {
		if text, scheme := Read(c.value, c.encoding); text != c.text || scheme != c.scheme {
			t.Errorf("%s of type %q: got %q and %q, want %q and %q", c.value, c.encoding, text, scheme, c.text, c.scheme)
		}
	}
}

func TestAClearSecretInTheFormOfType7(t *testing.T) {
	inClear, _ := Read("123456", "0")
	encoded, _ := Read("08701E1D5D4C53", "7")
	other, _ := Read("123457", "0")
	if inClear != encoded || inClear == other {
		t.Errorf("123456 reads as %q, its type 7 as %q, and 123457 as %q", inClear, encoded, other)
	}
}
