package intentcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A document's version is saved so that a restart need not parse it again. Each intent has a folder, with a file for
// each document: the SHA-256 of the rest, and a savedVersion as a gob. Whatever is wrong with a file, its document is
// only parsed again, so errors are not reported and nothing is synced.
const savedFormat = 1

// savedVersion holds no secret and no mask. A document with those is always parsed, since that puts its secrets in memory.
type savedVersion struct {
	Format int
	// Conditions is a keyed hash of all else that the version rests on: the program, the intent's settings and the mask key.
	Conditions string
	// SourceVersion is what the document's backend calls this content.
	Name, SourceVersion string

	Digest, Lineage string
	Serial          uint64
	Report          []byte
	LockIsElsewhere bool
	Parts           []savedPart
}

type savedPart struct {
	Target, Platform string
	Data             []byte
	Roots            []string
}

// savedVersions is one intent's folder. The zero value keeps nothing.
type savedVersions struct {
	dir, conditions string
}

func hashedName(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

func (c *Cache) savedVersionsOf(settings config.Intent, fleet *assess.Fleet) savedVersions {
	program, err := programIdentity()
	// An encrypted state is always parsed, so that a passphrase which has become wrong shows at once.
	if c.options.Dir == "" || settings.Passphrase.IsSet() || err != nil || len(fleet.Targets()) == 0 {
		return savedVersions{}
	}
	conditions := fmt.Sprintf("%q %q %q %q %#v", c.options.Release, program, settings.Source, settings.Dir, registry.Route(settings))
	return savedVersions{
		dir:        filepath.Join(c.options.Dir, hashedName(settings.Name)),
		conditions: fleet.Targets()[0].Platform.Schema().Mask(conditions),
	}
}

// programIdentity tells builds apart that have no release of their own.
func programIdentity() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

// load returns the saved documents that would split in the same way now, by name. It removes the others.
func (s savedVersions) load(fleet *assess.Fleet) map[string]*document {
	documents := map[string]*document{}
	if s.dir == "" {
		return documents
	}
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		path := filepath.Join(s.dir, file.Name())
		if name, d := s.read(path, fleet); d != nil {
			documents[name] = d
		} else {
			_ = os.Remove(path)
		}
	}
	return documents
}

func (s savedVersions) read(path string, fleet *assess.Fleet) (name string, _ *document) {
	data, _ := os.ReadFile(path)
	if len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return "", nil
	}
	var saved savedVersion
	err := gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&saved)
	report := &pb.Intent{}
	if err != nil || saved.Format != savedFormat || saved.Conditions != s.conditions || proto.Unmarshal(saved.Report, report) != nil {
		return "", nil
	}
	v := &version{
		digest: saved.Digest, lineage: saved.Lineage, serial: saved.Serial, report: report,
		byTarget: make(map[string]PackedIntent, len(saved.Parts)), lockIsElsewhere: saved.LockIsElsewhere, canBeSaved: true,
	}
	for _, part := range saved.Parts {
		if target := fleet.Target(part.Target); target == nil || target.Platform.Name() != part.Platform {
			return "", nil
		}
		v.byTarget[part.Target] = PackedIntent{Data: part.Data, Roots: part.Roots, Serial: report.GetSerial()}
	}
	return saved.Name, &document{version: v, savedAs: saved.SourceVersion}
}

// save keeps a document's version under what its backend calls that, or removes the saved one if it cannot be kept.
func (s savedVersions) save(name, sourceVersion string, v *version, fleet *assess.Fleet) {
	if s.dir == "" {
		return
	}
	if !v.canBeSaved || sourceVersion == "" {
		s.remove(name)
		return
	}
	report, _ := proto.Marshal(v.report)
	saved := savedVersion{
		Format: savedFormat, Conditions: s.conditions, Name: name, SourceVersion: sourceVersion,
		Digest: v.digest, Lineage: v.lineage, Serial: v.serial, Report: report, LockIsElsewhere: v.lockIsElsewhere,
	}
	for target, part := range v.byTarget {
		if fleet.Target(target) == nil {
			return // The config has just changed, and the poller is about to be replaced.
		}
		saved.Parts = append(saved.Parts, savedPart{target, fleet.Target(target).Platform.Name(), part.Data, part.Roots})
	}
	var encoded bytes.Buffer
	if report == nil || gob.NewEncoder(&encoded).Encode(saved) != nil || os.MkdirAll(s.dir, 0o700) != nil {
		return
	}
	sum := sha256.Sum256(encoded.Bytes())
	_ = os.WriteFile(filepath.Join(s.dir, hashedName(name)), append(sum[:], encoded.Bytes()...), 0o600)
}

func (s savedVersions) remove(name string) {
	if s.dir != "" {
		_ = os.Remove(filepath.Join(s.dir, hashedName(name)))
	}
}

// removeSavedExcept removes the folders of the intents that have left the config.
func (c *Cache) removeSavedExcept(intents []config.Intent) {
	if c.options.Dir == "" {
		return
	}
	wanted := make(map[string]bool, len(intents))
	for _, settings := range intents {
		wanted[hashedName(settings.Name)] = true
	}
	folders, _ := os.ReadDir(c.options.Dir)
	for _, folder := range folders {
		if !wanted[folder.Name()] {
			_ = os.RemoveAll(filepath.Join(c.options.Dir, folder.Name()))
		}
	}
}
