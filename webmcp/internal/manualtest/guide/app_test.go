package guide

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

// A Task is the application's own record.
type Task struct {
	ID        int       `json:"id"`
	Title     string    `json:"title"`
	Notes     string    `json:"notes,omitempty"`
	Comments  int       `json:"comments,omitempty"`
	SyncToken string    `json:"syncToken,omitempty"`
	Created   time.Time `json:"created,omitzero"`
}

// ListTasks has the parameters of the application's own list.
type ListTasks struct {
	Query   string `json:"q,omitempty"`
	PerPage int    `json:"per_page,omitempty"`
	State   string `json:"state,omitempty"`
	Expand  bool   `json:"expand,omitempty"`
	Since   int64  `json:"since,omitempty"`
}

// newRouter returns an API with one task, which knows nothing of agents.
func newRouter() http.Handler {
	mux, task := http.NewServeMux(), Task{7, "Fix the roof", "Before it rains.", 12, "s3cret", time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)}
	mux.HandleFunc("GET /api/tasks", func(w http.ResponseWriter, req *http.Request) {
		fmt.Println("the route got", req.URL.RawQuery)
		_ = json.NewEncoder(w).Encode([]Task{task})
	})
	mux.HandleFunc("/api/tasks/{id}", func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.PathValue("id") != strconv.Itoa(task.ID):
			http.Error(w, "There is no such task.", http.StatusNotFound)
			return
		case req.Method == http.MethodPut:
			task = Task{ID: task.ID}
			_ = json.NewDecoder(req.Body).Decode(&task)
		}
		_ = json.NewEncoder(w).Encode(task)
	})
	return mux
}

func call(r *webmcp.Registry, tool, input string) {
	result, _ := r.Call(context.Background(), webmcp.Call{Tool: tool, Input: []byte(input)}).MarshalJSON()
	fmt.Println(string(result))
}
