package mask_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

func TestACredentialIsHiddenHoweverItIsWritten(t *testing.T) {
	const random = "Zk3mQ9xT7vB2nL8wR4yC6"
	for _, text := range []string{
		`<input type="hidden" name="_csrf" value="§">`, `<input value="§" name="csrf_token" type=hidden>`,
		`<input name="gorilla.csrf.Token" type="hidden" value="§">`, `<INPUT name='user[password]' value='§'>`,
		`<meta content="§" name="csrf-token">`, `<input type=password name=pw value=§>`, `<input type="hidden" name="state" value="¶">`,
		`<body hx-headers='{"X-CSRF-Token": "§"}' data-csrf="§">`, `<p hx-headers="{&#34;X-CSRF-Token&#34;:&#34;§&#34;}">`,
		`<script>const csrfToken = "§"; start({apiKey: '§'})</script>`, `<r><token>§</token></r>`,
		`name=Ada&user%5Bpassword%5D=§&_csrf=§`, `/maps?q=1&key=¶`, `/back?code=¶&access_token=§`,
		`{"tokens":["§"],"token":{"value":"§","ttl":5},"session_id":"§"}`, `{"raw":"{\"token\":\"§\"}","next":"/x?a=1\u0026token=§"}`,
		`{"html":"<input name=\"_csrf\" value=\"§\">"}`, `{"dsn":"postgres://app:§@db/x","header":"Bearer §"}`,
	} {
		given := strings.NewReplacer("§", "hunter2", "¶", random).Replace(text)
		want := strings.NewReplacer("§", mask.Placeholder, "¶", mask.Placeholder).Replace(text)
		if got := mask.CredentialsIn().Text(given); got != want {
			t.Errorf("%s\nis shown as %s\n       want %s", given, got, want)
		}
	}
	if got := mask.CredentialsIn().Text(`{"jwt":"eyJhbGc.eyJzdWI.c2ln","password":1234,"secret":"a\"b"}`); !json.Valid([]byte(got)) || strings.Count(got, mask.Placeholder) != 3 {
		t.Errorf("got %s; want valid JSON with three values hidden", got)
	}
}

func TestWhatADeveloperNeedsIsShown(t *testing.T) {
	for _, text := range []string{
		`{"error":"bad token: it has expired","max_tokens":5,"nextPageToken":"abc","token":null,"secret":"","key":"PROJ-1"}`,
		`<input type="hidden" name="id" value="507f1f77bcf86cd799439011"><label for=password>Password</label><meta name="viewport" content="width=device-width">`,
		`/tasks?since=2027-03-12T09%3A30%3A00Z&owner=3f2b8c1e-9d4a-4c6b-8e2f-1a2b3c4d5e6f&cursor=Zk3mQ9xT7vB2nL8wR4yC6&q=My+plans+for+the+year+2027`,
		`http://localhost:8080/users/ada@example.com`,
	} {
		if got := mask.CredentialsIn().Text(text); got != text {
			t.Errorf("%s\nis shown as %s", text, got)
		}
	}
}
