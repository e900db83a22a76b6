package idempotency

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

// write makes a write with a result of the given size, and reports whether it was a replay.
func write(t *testing.T, l *Ledger, w Write, size int) (replayed bool) {
	t.Helper()
	w.Checked = []byte("{}")
	reply, err := l.Once(t.Context(), &w, func() Reply { return Reply{Result: anyResult[:size], Brief: anyResult[:1]} })
	if err != nil {
		t.Fatal(err)
	}
	return reply.Replayed
}

var anyResult = make([]byte, 6<<20)

func anonymous(key, address, cookie string) Write {
	req := httptest.NewRequest(http.MethodPost, "/", nil)
	req.Header.Set("Cookie", cookie)
	return Write{Key: key, Request: req, Network: netip.MustParsePrefix(address + "/32")}
}

func TestMemoryIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := InMemory()
		m := l.records.(*memory)
		for i := range 100 {
			write(t, l, Write{Key: "k", User: strconv.Itoa(i)}, 1<<20)
		}
		if m.replies.all.cost != 32<<20 || !write(t, l, Write{Key: "k", User: "0"}, 1) {
			t.Errorf("holds %d bytes of replies and %d keys; want 32 MiB, and every key", m.replies.all.cost, len(m.entries))
		}
		for i := range 51_000 {
			write(t, l, Write{Key: strconv.Itoa(i)}, 1)
		}
		if len(m.entries) > 50_010 {
			t.Errorf("holds %d small records; want about 50,000 at most", len(m.entries))
		}
		time.Sleep(memoryTTL)
		if write(t, l, Write{Key: "50999"}, 1) {
			t.Error("a record outlived its time")
		}
		if len(m.entries) != 1 || len(m.keys.groups[0].queues) != 1 || len(m.keys.groups[0].greedy) != 0 {
			t.Errorf("holds %d records of %d callers; want all that expired to be gone", len(m.entries), len(m.keys.groups[0].queues))
		}
	})
}

func TestOneCallerCannotFlushTheOthers(t *testing.T) {
	for _, test := range []struct {
		name   string
		victim Write
		flood  func(n string) Write
	}{
		{"a user", Write{Key: "k", User: "ada"}, func(n string) Write { return Write{Key: n, User: "eve"} }},
		{"a session behind the same proxy", anonymous("k", "10.0.0.1", "ada"), func(n string) Write { return anonymous(n, "10.0.0.1", "eve") }},
		{"an address with ever new cookies", anonymous("k", "10.0.0.1", "ada"), func(n string) Write { return anonymous(n, "10.0.0.2", n) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			l := InMemory()
			write(t, l, test.victim, 10)
			for i := range 100 {
				write(t, l, test.flood(strconv.Itoa(i)), 1<<20)
				write(t, l, Write{Key: "k", User: "bystander" + strconv.Itoa(i)}, 10)
			}
			if !write(t, l, test.victim, 10) {
				t.Error("the repeat ran again; want a replay")
			}
		})
	}
}

func TestALargeResultCostsAFullStoreOneKey(t *testing.T) {
	l := InMemory()
	for i := range memoryKeys {
		write(t, l, Write{Key: "k", User: strconv.Itoa(i)}, 600)
	}
	write(t, l, Write{Key: "file", User: "ada"}, 6<<20)
	for i := range 10 {
		write(t, l, Write{Key: "file", User: strconv.Itoa(i)}, 6<<20)
	}
	if !write(t, l, Write{Key: "file", User: "ada"}, 1) || !write(t, l, Write{Key: "k", User: "11"}, 1) {
		t.Error("a repeat ran again; want each of 11 writes to have pushed out only the oldest key")
	}
}

func TestAWriteFromBeforeTheRecordsDoesNotRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		early := Write{Key: "early", Made: time.Now()}
		time.Sleep(time.Second)
		l := InMemory()
		refused := func(w Write) bool {
			_, err := l.Once(t.Context(), &w, func() Reply { return Reply{Result: anyResult[:1]} })
			return errors.Is(err, ErrUnknown)
		}
		evicted := Write{Key: "evicted", Made: time.Now()}
		time.Sleep(time.Second)
		if !refused(early) || refused(evicted) {
			t.Error("want only the write that is older than the process to be refused")
		}
		for i := range memoryKeys {
			write(t, l, Write{Key: strconv.Itoa(i)}, 1)
		}
		if !refused(evicted) || refused(Write{Key: "new", Made: time.Now()}) {
			t.Error("want only the write whose key may have been pushed out to be refused")
		}
	})
}
