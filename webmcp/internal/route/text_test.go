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
		{"what a person does not read", all, `a<script>"<p>t"</script><style>p{}</style><!-- <p>t --><template><p>t</template><input type=hidden value="t>t" x='>'><input type=password value=t>b`, "ab"},
		{"hidden elements", all, `<ul><li hidden>t<b>t</b><li>a</ul><div style="display: none"><div>t</div>t</div><dialog>t</dialog><p hidden>t<p>b`, "a\nb"},
		{"a match inside a hidden element", `<b>.*</b>`, `<div hidden><b>t</b></div>`, ""},
		{"prices", all, `<s>$25</s> $19<sup>99</sup>`, "~~$25~~ $19^99"},
		{"controls", all, `<input type=checkbox checked>Done<input type=checkbox>Urgent<input value="Ada"><textarea>Hi</textarea>`, "[x] Done [ ] Urgent [Ada] Hi"},
		{"choices", all, `<select><option>S<option selected>M</select><select><option>Red</option><option>Blue</option></select>`, "[M] [Red]"},
		{"a link's query", all, `<a href="?id=7&amp;csrf=t&amp;x=0123456789abcdef0123">Edit</a>`, "Edit (?id=7)"},
		{"an element that only starts like a script", all, `<script-list>a</script-list>`, "a"},
		{"each match", `<li>.*?</li>`, "<h1>No</h1><li>a</li>no<li>b</li>", "a\nb"},
		{"the group that took part", `<b>(\w+)|<i>(\w+)`, "<b>a no</b><i>b no</i>", "a\nb"},
		{"a match from inside one tag to inside another", `id=.*value="t`, `<p id="x" data-token="t">a<input value="token">no`, "a"},
		{"a match inside a script", `token`, `<script>token</script>`, ""},
		{"a page that is cut short", all, `a<input value="token`, "a"},
	} {
		got, found := PageText(regexp.MustCompile(test.expression), []byte(test.page))
		if got != test.want || !found {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, found, test.want)
		}
	}
}
