package inspector

import "regexp"

var (
	credential = regexp.MustCompile(`(?i)("[\w-]*(?:passw(?:or)?d(?:.?hash)?|secret|token|(?:api|private|secret|access).?key)"\s*:\s*)"(?:[^"\\]|\\.)+"`)
	pageToken  = regexp.MustCompile(`(?i)^"[\w-]*(page|next|prev(ious)?|continuation|cursor|sync).?token"`)
)

// withoutCredentials hides the strings of an input or a result that are named like a credential. A trace
// has masked only the fields that are declared secret.
func withoutCredentials(text []byte) []byte {
	return credential.ReplaceAllFunc(text, func(member []byte) []byte {
		if pageToken.Match(member) {
			return member
		}
		return credential.ReplaceAll(member, []byte(`$1"[secret]"`))
	})
}
