package schema_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
)

// wantRefused fails unless a declaration's error has all the parts.
func wantRefused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("the declaration was accepted; want an error that says %q", parts)
	}
	wantContains(t, err.Error(), parts...)
}

type (
	Signup struct {
		Email string `json:"email" validate:"email" binding:"required" db:"email"`
		Age   int    `json:"age" minimum:"18"`
	}
	CheckedSignup struct{ Signup }
)

func (CheckedSignup) Validate() error { return nil }

func TestAConstraintThatIsNotEnforcedFailsTheDeclaration(t *testing.T) {
	_, err := schema.NewInput[Signup](schema.Options{})
	wantRefused(t, err, "Signup.Email: the validate tag is not enforced", `WithTags("binding")`, "Signup.Age: the minimum tag")

	type Password struct {
		First  string `json:"first"`
		Second string `json:"second" validate:"eqfield=First"`
	}
	_, err = schema.NewInputWith[Password](schema.Options{}, schema.Tags("validate"))
	wantRefused(t, err, "Password.Second: the rule eqfield=First", "Validate method")

	for remedy, declare := range map[string]func() error{
		"reading the tags": func() error {
			return errorOf(schema.NewInputWith[Signup](schema.Options{}, schema.Tags("validate", "binding", "huma")))
		},
		"hiding the fields": func() error {
			return errorOf(schema.NewInputWith[Signup](schema.Options{}, schema.Omit("email", "age")))
		},
		"a Validate method": func() error { return errorOf(schema.NewInput[CheckedSignup](schema.Options{})) },
		"being a result":    func() error { return errorOf(schema.NewOutput[Signup]()) },
	} {
		if err := declare(); err != nil {
			t.Errorf("%s did not help: %v", remedy, err)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

type Tuple struct {
	Size int `jsonschema:"minimum=1"`
}

func (*Tuple) UnmarshalJSON([]byte) error { return nil }

func TestTagsInsideATypeThatReadsItselfFailTheDeclaration(t *testing.T) {
	wantRefused(t, errorOf(schema.NewInput[struct{ T Tuple }](schema.Options{})), "the jsonschema tags inside it are not enforced")
}

func TestAValueThatIsWrittenAsAnEmptyObjectFailsTheDeclaration(t *testing.T) {
	type hidden struct{ _ int }
	type result struct {
		Err    error
		Hidden hidden
		Marker struct{}
	}
	wantRefused(t, errorOf(schema.NewOutput[result]()), "result.Err: most errors are written as {}", "result.Hidden")
	if _, err := schema.NewOutputWith[result](schema.Omit("Err", "Hidden")); err != nil {
		t.Errorf("with both fields left out: %v", err)
	}
}

func TestAReadOnlyFieldIsNoPartOfAnInput(t *testing.T) {
	type User struct {
		Name string `json:"name"`
		Role string `json:"role" jsonschema:"readOnly=true"`
	}
	type Team struct{ Users []User }
	in, out := ruled[Team](t)
	if strings.Contains(string(in.Schema()), "role") || !strings.Contains(string(out.Schema()), "role") {
		t.Errorf("the input is %s and the result %s; want role in the result alone", in.Schema(), out.Schema())
	}
	wantRefused(t, errorOf(in.Decode([]byte(`{"Users":[{"name":"a","role":"admin"}]}`))), "Users[0].role")

	in, _ = ruled[Team](t, schema.Required("Users.role"))
	if got, err := in.Decode([]byte(`{"Users":[{"name":"a","role":"admin"}]}`)); err != nil || got.Value.Users[0].Role != "admin" {
		t.Errorf("with Required, got %v, %v; want the role", got.Value, err)
	}

	const open = `{"type":"object","properties":{"role":{"readOnly":true}}}`
	defined, _ := schema.NewInputWith[json.RawMessage](schema.Options{}, described(open)...)
	wantRefused(t, errorOf(defined.Decode([]byte(`{"role":"admin"}`))), "role")
	if _, err := defined.Decode([]byte(`{"other":1}`)); err != nil {
		t.Errorf("another member of an open object: %v", err)
	}
	if _, err := compiled(t, open, schema.Options{}).Decode([]byte(`{"role":"admin"}`)); err != nil {
		t.Errorf("Compile follows JSON Schema, where readOnly only annotates: %v", err)
	}
}

type (
	Credentials struct {
		Name string `json:"name"`
		Hash string `json:"hash" jsonschema:"writeOnly=true"`
	}
	SelfWritten struct{ Credentials }
	Aliased     struct{ SelfWritten }
)

func (s SelfWritten) MarshalJSON() ([]byte, error) { return json.Marshal(s.Credentials) }
func (Aliased) JSONSchemaAlias() any               { return Credentials{} }

func TestAWriteOnlyFieldNeverLeavesByAMarshalJSONMethod(t *testing.T) {
	user := SelfWritten{Credentials{"Ada", "HASH"}}
	wantRefused(t, errorOf(schema.NewOutput[SelfWritten]()), `writeOnly field "hash"`)
	wantRefused(t, errorOf(schema.NewOutput[[]struct{ User *SelfWritten }]()), `writeOnly field "hash"`)
	wantWritten(t, nil, Aliased{user}, `{"name":"Ada"}`)
	wantWritten(t, []schema.Rule{schema.Describe[SelfWritten](`{"type":"object","properties":{"hash":{}}}`)}, user, `{"name":"Ada"}`)

	open, _ := schema.NewOutput[map[string]any]()
	if data, err := open.Encode(map[string]any{"user": user}); err == nil {
		t.Errorf("behind an interface it was written as %s; want an error", data)
	}
}

type (
	Money struct{ Cents int }
	// Price takes the method of Money, and Quote has one of its own.
	Price struct {
		Money
		Currency string
	}
	Quote[T any] struct {
		Money
		Terms T
	}
)

func (m *Money) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &m.Cents) }
func (*Quote[T]) UnmarshalJSON([]byte) error     { return nil }

func TestAPromotedMethodThatHidesFieldsFailsTheDeclaration(t *testing.T) {
	const want = "hides its field Currency"
	wantRefused(t, errorOf(schema.NewInput[struct{ P Price }](schema.Options{})), want)
	wantRefused(t, errorOf(schema.NewInputWith[struct{ P Price }](schema.Options{}, schema.Describe[Price](`{"type":"integer"}`))), want)
	wantRefused(t, errorOf(schema.NewOutput[struct {
		time.Time
		Currency string
	}]()), want)
	if _, err := schema.NewInput[struct {
		Q     Quote[string]
		Alone struct{ Money }
	}](schema.Options{}); err != nil {
		t.Errorf("a method of its own, or no other field: %v", err)
	}
}

func TestAnnotateTakesTheTagsOfAField(t *testing.T) {
	in, _ := ruled[search](t)
	name := shapeOf(in).Fields[0].Name
	in, _ = ruled[search](t, schema.Annotate(name, `description:"What to find, in words." secret:"true"`))
	if field := shapeOf(in).Field(name); field.Description != "What to find, in words." || !field.Secret {
		t.Errorf("got the description %q and secret %v; want both from the rule", field.Description, field.Secret)
	}
}

func shapeOf[T any](in *schema.Input[T]) *shape.Shape { return schemaimpl.Input(in).AgentShape() }
