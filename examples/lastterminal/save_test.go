package main

import (
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestARestoredGameIsTheSameGame(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		wrong := [2]string{"unlock_security", `{"code":"0000"}`}
		for seed, moves := range [][][2]string{walkthrough, {wrong, wrong, wrong, wrong, wrong, wrong, wrong}} {
			r, kept, reloaded := tools(), newSession(uint64(seed)), newSession(uint64(seed))
			for _, move := range moves {
				saved := reloaded.save()
				if reloaded = newSession(99); !reloaded.restore(saved) {
					t.Fatalf("cannot restore %s", saved)
				}
				call := webmcp.Call{Tool: move[0], Input: []byte(move[1])}
				want, got := r.Call(withSession(t.Context(), kept), call), r.Call(withSession(t.Context(), reloaded), call)
				if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(reloaded.game.State(), kept.game.State()) {
					t.Fatalf("%s: got %s %v, want %s %v", move[0], got.Data, got.Error, want.Data, want.Error)
				}
			}
		}
	})
}

func TestADamagedSaveIsRefused(t *testing.T) {
	t.Parallel()
	s := newSession(7)
	saved := s.save()
	for _, text := range []string{"", "null", saved[:len(saved)/2], strings.Replace(saved, `"seed":7`, `"seed":8`, 1), withChecksum(`{}`), withChecksum(`{"game":{"seed":1}}`)} {
		if s.restore(text) || s.save() != saved {
			t.Errorf("took %q", text)
		}
	}
}
