package main

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
)

// The server and the static site answer the page alike, with these.

// seedOf returns the facility that a request names, or refuses the request.
func seedOf(w http.ResponseWriter, req *http.Request) (seed uint64, ok bool) {
	seed, err := strconv.ParseUint(cmp.Or(req.URL.Query().Get("seed"), "0"), 10, 53) // the page can hold no more
	if err != nil {
		http.Error(w, "The seed must be a whole number from 0 to 9007199254740991.", http.StatusBadRequest)
	}
	return seed, err == nil
}

// serveSnapshot answers null, which tells the page that the game has expired, if s is nil.
func serveSnapshot(w http.ResponseWriter, req *http.Request, s *session) {
	var shot *snapshot
	if query := req.URL.Query(); s != nil {
		after, _ := strconv.Atoi(query.Get("after"))
		shot = new(s.snapshot(query.Get("run"), after))
	}
	writeJSON(w, shot)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has gone
}
