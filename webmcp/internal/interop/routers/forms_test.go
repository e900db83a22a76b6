package routers_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/gowebmcp/sdk/webmcp"
)

// ContactForm is the application's own struct.
type ContactForm struct {
	Message string `form:"message"`
}

// classicSite has a form and a list, behind CSRF middleware that reads only a field of the form.
func classicSite() *echo.Echo {
	router, rows := echo.New(), ""
	pages := router.Group("", middleware.CSRFWithConfig(middleware.CSRFConfig{TokenLookup: "form:csrf"}))
	pages.POST("/contact", func(c echo.Context) error {
		message := c.FormValue("message")
		if strings.TrimSpace(message) == "" {
			return c.HTML(http.StatusOK, `<form><div class="text-error">Write a message.</div></form>`)
		}
		rows += "<tr><td>" + html.EscapeString(message) + "<td>unread"
		return c.Redirect(http.StatusSeeOther, "/messages")
	})
	pages.GET("/messages", func(c echo.Context) error {
		return c.HTML(http.StatusOK, "<nav>Home</nav><table><tr><th>Message<th>State"+rows+"</table>")
	})
	return router
}

func Example_formsAndPages() {
	r, router := webmcp.New(), classicSite()

	form := func(name, description string) []webmcp.ToolOption {
		return []webmcp.ToolOption{
			webmcp.Named(name, description), webmcp.SendForm(), webmcp.SendCSRFToken("csrf", "_csrf"),
			webmcp.AcceptRedirect("/user/login"), webmcp.RefusedWhen(`<div class="text-error">([^<]*)`),
		}
	}
	webmcp.HandleRoute[ContactForm, struct{}](r, "POST /contact", router, form("send_message", "Write to the sales team.")...)
	webmcp.HandleRoute[struct{}, string](r, "GET /messages", router,
		webmcp.Named("list_messages", "List what was sent."), webmcp.ReturnText(`(?s)<table.*</table>`))

	router.Any("/webmcp/*", echo.WrapHandler(r))

	for _, c := range [][2]string{{"send_message", `{"Message":" "}`}, {"send_message", `{"Message":"Q&A"}`}, {"list_messages", `{}`}} {
		req, reply := httptest.NewRequest("POST", "/webmcp/call/"+c[0], strings.NewReader(c[1])), httptest.NewRecorder()
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Cookie", "_csrf=token")
		router.ServeHTTP(reply, req)
		fmt.Println(reply.Body)
	}
	// Output:
	// {"success":false,"error":{"code":"INVALID_INPUT","message":"Write a message."}}
	// {"success":true,"data":{}}
	// {"success":true,"data":"Message | State\nQ&A | unread"}
}
