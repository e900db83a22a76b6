package tags_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"
	"github.com/go-playground/validator/v10"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp"
)

// SignUp is a request as a gin application binds it.
type SignUp struct {
	Name    string   `json:"name" binding:"required,min=2,max=4"`
	Email   string   `json:"email" binding:"omitempty,email"`
	Plan    string   `json:"plan" binding:"oneof=free pro"`
	Age     int      `json:"age" binding:"gte=0,lte=130"`
	Seats   uint8    `json:"seats" binding:"required"`
	Agreed  bool     `json:"agreed" binding:"required"`
	Tags    []string `json:"tags" binding:"max=2,dive,alpha"`
	Address *struct {
		City string `json:"city" binding:"required"`
	} `json:"address"`
	Trusted bool `json:"trusted"`
}

// Rules has the validator's rules, in the combinations that change each other's meaning.
type Rules struct {
	Length    string            `json:"length" validate:"omitempty,len=2"`
	Late      string            `json:"late" validate:"max=10,omitempty,min=3"`
	LateCount int               `json:"lateCount" validate:"max=10,omitempty,min=3"`
	Prefix    string            `json:"prefix" validate:"omitempty,startswith=a,excludes=b"`
	Address   string            `json:"address" validate:"omitempty,ip"`
	Link      string            `json:"link" validate:"omitempty,url"`
	ID        string            `json:"id" validate:"omitempty,uuid4"`
	Day       string            `json:"day" validate:"omitempty,datetime=2006-01-02"`
	Either    string            `json:"either" validate:"omitempty,numeric|lowercase"`
	Positive  int               `json:"positive" validate:"omitempty,gt=1"`
	NotZero   float64           `json:"notZero" validate:"required,lt=3"`
	Member    int               `json:"member" validate:"oneof=0 2 3"`
	Other     int               `json:"other" validate:"ne=2"`
	Pointer   *int              `json:"pointer" validate:"required"`
	Maybe     *int              `json:"maybe" validate:"omitempty,min=1"`
	MaybeText *string           `json:"maybeText" validate:"omitnil,min=2"`
	List      []int             `json:"list" validate:"required,unique,dive,min=1"`
	Some      []string          `json:"some" validate:"omitempty,min=1,dive,required"`
	Map       map[string]string `json:"map" validate:"max=1,dive,keys,alpha,endkeys,required"`
	Inner     struct {
		N int `json:"n" validate:"min=1"`
	} `json:"inner"`
	Ignored string `json:"ignored" validate:"-"`
}

// CreateNote is an input as a huma application declares it.
type CreateNote struct {
	Folder string `path:"folder" maxLength:"8" doc:"Where it goes."`
	Pinned bool   `query:"pinned"`
	Body   NoteBody
}

type NoteBody struct {
	Title  string            `json:"title" minLength:"2" maxLength:"4" doc:"The heading."`
	Colour string            `json:"colour,omitempty" enum:"red,ab" default:"red"`
	Code   string            `json:"code,omitempty" pattern:"^[a-z]+$"`
	Day    string            `json:"day,omitempty" format:"date"`
	Stars  int               `json:"stars" required:"false" minimum:"1" exclusiveMaximum:"3"`
	Step   float64           `json:"step,omitempty" multipleOf:"0.5"`
	Owner  *string           `json:"owner"`
	Labels []string          `json:"labels" maxItems:"2" uniqueItems:"true"`
	Extra  map[string]string `json:"extra,omitempty" maxProperties:"1"`
	Until  string            `json:"until,omitempty" dependentRequired:"day"`
	Author struct {
		Name string `json:"name"`
	} `json:"author" required:"false"`
}

var (
	texts = []string{
		`""`, `"a"`, `"ab"`, `"ac"`, `"éé"`, `"abcde"`, `"AB"`, `"12"`, `"free"`, `"pro"`, `"red"`, `"a@example.com"`, `"a@"`, `"10.0.0.1"`, `"::1"`,
		`"https://example.com/a"`, `"/a"`, `"2027-03-12"`, `"2027-02-30"`, `"` + id + `"`,
	}
	integers = []string{"-1", "0", "1", "2", "3", "130", "131", "256"}
	numbers  = append([]string{"0.5", "0.7", "2.5"}, integers...)
	lists    = []string{`[]`, `["a"]`, `["a","a"]`, `["a","b"]`, `["a","b","c"]`, `[""]`, `["1"]`}
	objects  = []string{`{}`, `{"a":"b"}`, `{"a":""}`, `{"1":"b"}`, `{"a":"b","c":"d"}`}
	truths   = []string{"true", "false"}
)

// agree changes a valid input at random, and wants the SDK to accept just what the library does.
// Each value is of its field's type, since the SDK repairs some that are not.
func agree[T any](t *testing.T, tags, valid string, pools map[string][]string, libraryRefuses func([]byte) error) {
	t.Helper()
	in, err := schema.NewInputWith[T](schema.Options{}, schema.Tags(tags))
	if err != nil || len(in.Warnings()) > 0 {
		t.Fatal(err, in.Warnings())
	}
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	const rounds = 4000
	for range rounds {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal([]byte(valid), &fields)
		for range 1 + random.IntN(2) {
			declared := schemaimpl.Input(in).AgentShape().Fields
			name := declared[random.IntN(len(declared))].Name
			pool := pools[name]
			if pool == nil {
				pool = texts
			}
			fields[name] = json.RawMessage(pool[random.IntN(len(pool))])
			if random.IntN(6) == 0 {
				delete(fields, name)
			}
		}
		sent, _ := json.Marshal(fields)
		decoded, ours := in.Decode(sent)
		if ours == nil {
			accepted++
			if theirs := libraryRefuses(decoded.JSON); theirs != nil {
				t.Fatalf("%s was read as %s, which the library refuses: %v", sent, decoded.JSON, theirs)
			}
		} else if libraryRefuses(sent) == nil {
			t.Fatalf("%s is refused, though the library accepts it: %v", sent, ours)
		}
	}
	if accepted < rounds/5 || accepted > rounds*4/5 {
		t.Errorf("%d of %d inputs were accepted, so one side is hardly tested", accepted, rounds)
	}
}

func TestBindingMeansWhatItDoesToGin(t *testing.T) {
	agree[SignUp](t, "binding", `{"name":"Ada","plan":"pro","seats":1,"agreed":true}`, map[string][]string{
		"age": integers, "seats": integers, "agreed": truths, "trusted": truths, "tags": lists, "address": {`{}`, `{"city":""}`, `{"city":"a"}`, `null`},
	}, func(data []byte) error { return binding.JSON.BindBody(data, new(SignUp)) })
}

func TestValidateMeansWhatItDoesToTheValidator(t *testing.T) {
	validate := validator.New()
	agree[Rules](t, "validate", `{"notZero":1,"pointer":0,"list":[],"inner":{"n":1}}`, map[string][]string{
		"positive": integers, "notZero": numbers, "member": integers, "other": integers, "pointer": {"0", "1", "null"}, "maybe": {"0", "1", "null"},
		"list": {`[]`, `[0]`, `[1,1]`, `[1,2]`, `null`}, "some": lists, "map": objects, "inner": {`{}`, `{"n":0}`, `{"n":2}`},
	}, func(data []byte) error {
		var rules Rules
		if err := json.Unmarshal(data, &rules); err != nil {
			return err
		}
		return validate.Struct(rules)
	})
}

func TestHumasTagsMeanWhatTheyDoToHuma(t *testing.T) {
	validate := huma.NewModelValidator()
	agree[NoteBody](t, "huma", `{"title":"ab","owner":"a","labels":[]}`, map[string][]string{
		"stars": integers, "step": numbers, "owner": {`""`, `null`}, "labels": append(lists, "null"), "extra": objects, "author": {`{}`, `{"name":""}`},
	}, func(data []byte) error {
		var value any
		_ = json.Unmarshal(data, &value)
		if faults := validate.Validate(reflect.TypeFor[NoteBody](), value); faults != nil {
			return fmt.Errorf("%v", faults)
		}
		return nil
	})
}

func TestAGinRequestIsATool(t *testing.T) {
	gin.SetMode(gin.TestMode)
	router := gin.New()
	router.POST("/members", func(c *gin.Context) {
		var request SignUp
		if c.BindJSON(&request) == nil {
			c.JSON(http.StatusOK, request)
		}
	})
	type AddMember struct {
		webmcp.Tool `name:"add_member" description:"Sign a member up."`
		SignUp
	}
	r := quietRegistry(t, webmcp.WithTags("binding"))
	webmcp.HandleRoute[AddMember, SignUp](r, "POST /members", router, webmcp.ForInput(schema.Omit("trusted")))

	if got := string(r.Manifest().Tools[0].InputSchema); !strings.Contains(got, `"required":["name","plan","seats","agreed"]`) {
		t.Errorf("the wrong fields are required: %s", got)
	}
	const valid = `"name":"Ada","plan":"pro","seats":1,"agreed":true`
	wantExchanges(t, r, []exchange{
		{"a valid request", `{` + valid + `}`, `"data":{"name":"Ada","email":""`},
		{"a broken rule", `{` + valid + `,"age":200}`, `"path":"age"`},
		{"an internal field", `{` + valid + `,"trusted":true}`, `"path":"trusted"`},
	})
}

func TestAHumaInputIsATool(t *testing.T) {
	type output struct{ Body NoteBody }
	create := func(_ context.Context, in *CreateNote) (*output, error) {
		in.Body.Code = in.Folder
		return &output{in.Body}, nil
	}
	huma.Post(humago.New(http.NewServeMux(), huma.DefaultConfig("Notes", "1")), "/{folder}", create)

	type AddNote struct {
		webmcp.Tool `name:"add_note" description:"Add a note."`
		CreateNote
	}
	r := quietRegistry(t, webmcp.WithTags("huma"))
	webmcp.Handle(r, func(ctx context.Context, in AddNote) (NoteBody, error) {
		out, err := create(ctx, &in.CreateNote)
		return out.Body, err
	})

	if got := string(r.Manifest().Tools[0].InputSchema); !strings.Contains(got, "Where it goes.") || !strings.Contains(got, `"required":["Folder","Body"]`) {
		t.Errorf("the schema is not huma's: %s", got)
	}
	const body = `"Body":{"title":"ab","owner":null,"labels":["a"],"stars":2}`
	wantExchanges(t, r, []exchange{
		{"a valid input", `{"Folder":"work",` + body + `}`, `"colour":"red","code":"work"`},
		{"a parameter's rule", `{"Folder":"much too long",` + body + `}`, `"path":"Folder"`},
	})
}
