package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maskerDomain keeps a Masker's masks apart from those of secrets, which Unmask must never give back.
const maskerDomain = "\x00sensitive\x00"

// Masker masks sensitive values wherever a text repeats them as a word: in an entry's name, a DN or a line of the CLI.
// The zero Masker masks nothing.
type Masker struct {
	// byStart holds the values by their first bytes, the longest first.
	byStart map[string][]maskedValue
}

type maskedValue struct{ value, mask string }

// NewMasker returns a Masker for those of the values that are long enough to be recognised. Unmask knows them from then on.
func (s *Schema) NewMasker(values []string) (m Masker) {
	for _, value := range values {
		if len(value) < shortestPart || HoldsMask(value) {
			continue
		}
		if m.byStart == nil {
			m.byStart = map[string][]maskedValue{}
		}
		start, masked := value[:shortestPart], maskedValue{value, s.Mask(maskerDomain + value)}
		if alike := m.byStart[start]; !slices.Contains(alike, masked) {
			at, _ := slices.BinarySearchFunc(alike, masked, func(a, b maskedValue) int { return len(b.value) - len(a.value) })
			m.byStart[start] = slices.Insert(alike, at, masked)
			s.source.unmasked.Store(masked.mask, value)
		}
	}
	return m
}

// IsZero reports whether the Masker masks nothing.
func (m Masker) IsZero() bool { return m.byStart == nil }

// Mask returns a text with a mask in place of each value.
func (m Masker) Mask(text string) string {
	var masked strings.Builder
	copied := 0
	for at := 0; !m.IsZero() && at+shortestPart <= len(text); at++ {
		if strings.HasPrefix(text[at:], maskPrefix) && IsMask(text[at:min(at+maskLen, len(text))]) {
			at += maskLen - 1
			continue
		}
		for _, v := range m.byStart[text[at:at+shortestPart]] {
			if end := at + len(v.value); strings.HasPrefix(text[at:], v.value) && isBoundary(text, at) && isBoundary(text, end) {
				masked.WriteString(text[copied:at] + v.mask)
				at, copied = end-1, end
				break
			}
		}
	}
	if copied == 0 {
		return text
	}
	return masked.String() + text[copied:]
}

// MaskAll is Mask for each of some texts.
func (m Masker) MaskAll(texts []string) []string {
	masked := slices.Clone(texts)
	for i, text := range texts {
		masked[i] = m.Mask(text)
	}
	return masked
}

func isBoundary(text string, at int) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(utf8.DecodeLastRuneInString(text[:at])) || !inWord(utf8.DecodeRuneInString(text[at:]))
}

// Unmask undoes the masks of every Masker that this process has made. It leaves all others.
func (s *Schema) Unmask(text string) string {
	literals, masks := splitAtMasks(text)
	if len(masks) == 0 {
		return text
	}
	var unmasked strings.Builder
	for i, mask := range masks {
		known, _ := s.source.unmasked.Load(mask)
		if value, ok := known.(string); ok {
			mask = value
		}
		unmasked.WriteString(literals[i] + mask)
	}
	return unmasked.String() + literals[len(masks)]
}

// KnowsSensitiveValues reports whether Unmask has anything to give back.
func (s *Schema) KnowsSensitiveValues() bool {
	for range s.source.unmasked.Range {
		return true
	}
	return false
}

// StandsFor reports whether a text with a Masker's masks may have been made from another.
// It is not sure of a mask under another key, which may stand for anything.
func (s *Schema) StandsFor(masked, text string) (may, sure bool) {
	literals, masks := splitAtMasks(masked)
	rest, may := strings.CutPrefix(text, literals[0])
	sure = true
	for i := 0; may && i < len(masks); i++ {
		var value string
		if after := literals[i+1]; i == len(masks)-1 {
			value, may = strings.CutSuffix(rest, after)
		} else {
			value, rest, may = strings.Cut(rest, after)
		}
		switch {
		case value == masks[i]:
		case s.IsForeignMask(masks[i]):
			may, sure = may && len(value) >= shortestPart, false
		default:
			may = may && s.Mask(maskerDomain+value) == masks[i]
		}
	}
	may = may && len(masks) > 0
	return may, may && sure
}

// HoldsForeignMask reports whether a text has a mask in it that was made under another key.
func (s *Schema) HoldsForeignMask(text string) bool { return s.IsForeignMask(findMask(text)) }

// splitAtMasks returns the masks in a text, and what lies around them, which is one more.
func splitAtMasks(text string) (literals, masks []string) {
	for mask := findMask(text); mask != ""; mask = findMask(text) {
		before, after, _ := strings.Cut(text, mask)
		literals, masks, text = append(literals, before), append(masks, mask), after
	}
	return append(literals, text), masks
}
