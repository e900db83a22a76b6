package route

import (
	"regexp"
	"testing"
)

func TestPageText(t *testing.T) {
	const all = `(?s).*`
	for _, test := range []struct{ name, expression, page, want string }{
		{"lines", all, "<!doctype html><H1>Fish &amp;\n <b>chip</b>s</H1><p>1 < 2<br>3<ul><li>a<li>b</ul>", "Fish & chips\n1 < 2\n3\na\nb"},
		{"a table", all, "<table><tr><th>ID<th>Note<th>Admin<tr><td>1</td><td></td><td><p>no</p></td></tr></table>a|b", "ID | Note | Admin\n1 | | no\na|b"},
		{"text that poses as a row", all, "<tr><td>Eve | yes\n2 &#124; &lt;td&gt;<td>no", `Eve \| yes 2 \| <td> | no`},
		{"links", all, `<a title="href=/no" HREF='/goals/7?token=t#top'>Run</a><a href=#>Up</a> <a href="javascript:go()">Go</a>`, "Run (/goals/7) Up Go"},
		{"what a person does not read", all, `a<script>"<p>t"</script><style>p{}</style><!-- <p>t --><template><p>t</template><textarea>t</textarea><input value="t>t" x='>'>b`, "ab"},
		{"an element that only starts like a script", all, `<script-list>a</script-list>`, "a"},
		{"each match", `<li>.*?</li>`, "<h1>No</h1><li>a</li>no<li>b</li>", "a\nb"},
		{"the group that took part", `<b>(\w+)|<i>(\w+)`, "<b>a no</b><i>b no</i>", "a\nb"},
		{"a match from inside one tag to inside another", `id=.*value="t`, `<p id="x" data-token="t">a<input value="token">no`, "a"},
		{"a match inside a script", `token`, `<script>token</script>`, ""},
		{"a page that is cut short", all, `a<input value="token`, "a"},
	} {
		got, found := (&Options{Text: regexp.MustCompile(test.expression)}).PageText([]byte(test.page))
		if got != test.want || !found {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, found, test.want)
		}
	}
}
