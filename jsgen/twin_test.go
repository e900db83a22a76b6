package jsgen_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type Listing struct {
	webmcp.Tool `name:"list_item" description:"Offer an item." form:"auto"`
	Title       string        `json:"title"`
	Text        string        `json:"text"`
	Price       float64       `json:"price"`
	Serial      int64         `json:"serial,string"`
	Used        bool          `json:"used"`
	Tags        []string      `json:"tags"`
	Size        string        `json:"size"`
	Photos      []webmcp.File `json:"photos,omitempty"`
}

var awkwardTexts = []string{"a&b=c", "50% + 1", "#?/\\", `"<'>`, "Zoë", "회의", "שלום", "😀", " ", "%41", ";,", "null", "x"}

const listingControls = `<input type="hidden" name="csrf" value="a+b/c=">
	<input name="title"><textarea name="text"></textarea><input type="number" step="any" name="price"><input name="serial">
	<input type="checkbox" name="used">
	<input type="checkbox" name="tags" value="a&b"><input type="checkbox" name="tags" value="é è"><input type="checkbox" name="tags" value="3">
	<input type="radio" name="size" value="S"><input type="radio" name="size" value="大">`

func randomListing(random *rand.Rand, withFiles bool) Listing {
	words := func(between string) string {
		var chosen []string
		for range random.IntN(4) {
			chosen = append(chosen, awkwardTexts[random.IntN(len(awkwardTexts))])
		}
		return strings.Join(chosen, between)
	}
	listing := Listing{
		Title: words(""), Text: words("\n"), Price: float64(random.Int64N(1e12)) / 100, Serial: random.Int64(), Used: random.IntN(2) == 0,
		Tags: slices.DeleteFunc([]string{"a&b", "é è", "3"}, func(string) bool { return random.IntN(3) > 0 }),
		Size: []string{"S", "大"}[random.IntN(2)],
	}
	for i := random.IntN(3); withFiles && i > 0; i-- {
		data := make([]byte, 1+random.IntN(2000))
		for at := range data {
			data[at] = byte(random.Uint32())
		}
		listing.Photos = append(listing.Photos, webmcp.File{Name: fmt.Sprintf(`%d "é" 회&.pdf`, i), MediaType: "application/pdf", Data: append([]byte("%PDF-"), data...)})
	}
	return listing
}

// fillAsPerson uses the browser's own text input, clicks and file chooser.
func fillAsPerson(t *testing.T, p *webmcptest.Page, listing Listing) {
	for name, value := range map[string]string{
		"title": listing.Title, "text": listing.Text, "price": strconv.FormatFloat(listing.Price, 'f', -1, 64), "serial": fmt.Sprint(listing.Serial),
	} {
		p.Eval(`document.forms[0].elements.` + name + `.focus()`)
		_, err := chromedp.Call(p.Context(), input.InsertText, input.InsertTextParams{Text: value})
		equal(t, err, nil)
	}
	for _, value := range append([]string{listing.Size}, listing.Tags...) {
		p.Click(`[value="` + value + `"]`)
	}
	if listing.Used {
		p.Click("[name=used]")
	}
	var paths []string
	for _, photo := range listing.Photos {
		paths = append(paths, filepath.Join(t.TempDir(), photo.Name))
		equal(t, os.WriteFile(paths[len(paths)-1], photo.Data, 0o600), nil)
	}
	if paths != nil {
		control, err := chromedp.Call(p.Context(), runtime.Evaluate, runtime.EvaluateParams{Expression: `document.forms[0].photos`})
		equal(t, err, nil)
		_, err = chromedp.Call(p.Context(), dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: control.Result.ObjectID})
		equal(t, err, nil)
	}
}

// describePost writes all that a handler can read of a form's request.
func describePost(req *http.Request, result webmcp.Result) string {
	mediaType, _, _ := strings.Cut(req.Header.Get("Content-Type"), ";")
	lines := []string{req.Method, req.RequestURI, mediaType, req.Header.Get("Cookie"), req.PostForm.Encode(), text(result)}
	if req.MultipartForm != nil {
		for _, header := range req.MultipartForm.File["photos"] {
			file, _ := header.Open()
			data, _ := io.ReadAll(file)
			lines = append(lines, fmt.Sprintf("%s %s %x", header.Filename, header.Header.Get("Content-Type"), sha256.Sum256(data)))
		}
	}
	return strings.Join(lines, "\n")
}

// takeCookies returns the browser's cookies, and clears them.
func takeCookies(t *testing.T, p *webmcptest.Page, urls ...string) string {
	held, err := chromedp.Call(p.Context(), network.GetCookies, network.GetCookiesParams{URLs: urls})
	equal(t, err, nil)
	var lines []string
	for _, cookie := range held.Cookies {
		lines = append(lines, fmt.Sprintln(cookie.Name, cookie.Value, cookie.Path, cookie.HTTPOnly))
		_, err = chromedp.Call(p.Context(), network.DeleteCookies, network.DeleteCookiesParams{Name: cookie.Name, Domain: cookie.Domain, Path: cookie.Path})
		equal(t, err, nil)
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// The only differences that are meant are in the headers: an agent's post names its source and its
// idempotency key, and asks for a result in place of a page.
func TestAgentsFormIsReadAsThePersonsIs(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in Listing) (string, error) {
			webmcp.SetCookie(ctx, &http.Cookie{Name: "last", Value: fmt.Sprint(in.Serial), Path: "/", HttpOnly: true})
			return fmt.Sprintf("%#v", in), nil
		})
	})
	posts := make(chan string, 2)
	s.mux.Handle("POST /shop/items", s.registry.FormHandler("list_item", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		equal(t, result.Error, nil)
		posts <- describePost(req, result)
		w.Header().Add("Set-Cookie", `prefs={"a":1}`) // With no path, it belongs to the action's folder.
		w.Header().Add("Set-Cookie", "visit=; Path=/; Max-Age=0")
		http.Redirect(w, req, "/done", http.StatusSeeOther)
	}))
	s.bare("/done", "Done")
	const start, end = `<meta charset="utf-8"><form method="post" action="/shop/items?from=a%2Fb" `, `<button name="step" value="save">Save</button></form>`
	visit := []string{"Set-Cookie", "visit=1; Path=/"}
	pages := []string{
		s.page("/plain", start+`enctype="application/x-www-form-urlencoded" {{webmcpForm "list_item"}}>`+listingControls+end, visit...),
		s.page("/files", start+`{{webmcpForm "list_item"}}>`+listingControls+`<input {{webmcpField "list_item" "photos"}}>`+end, visit...),
	}
	p := webmcptest.Open(t, s.URL+"/done")
	for seed := range uint64(10) {
		listing := randomListing(rand.New(rand.NewPCG(seed, 0)), seed%2 == 1)
		outcome := func(submit func()) string {
			p.Navigate(pages[seed%2])
			submit()
			p.Wait(`location.pathname === "/done"`)
			return <-posts + "\n" + takeCookies(t, p, s.URL+"/shop/items", s.URL+"/webmcp/call/list_item")
		}
		persons := outcome(func() {
			fillAsPerson(t, p, listing)
			p.Click("button")
		})
		agents := outcome(func() {
			given, _ := json.Marshal(listing)
			if result := p.Call("list_item", string(given)); result.Error != nil {
				t.Fatalf("seed %d: %s for %s", seed, result.Error, given)
			}
		})
		contains(t, persons, fmt.Sprint("last ", listing.Serial), "/shop false")
		if agents != persons {
			t.Errorf("seed %d: the agent's post gave\n%s\nand the person's\n%s", seed, agents, persons)
		}
	}
}
