package webmcp

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestMemoryStoreIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, large := newMemoryStore(), make([]byte, 1<<20)
		for i := range 100 {
			_, _ = m.Claim(t.Context(), strconv.Itoa(i), []byte("pending"))
			_ = m.Save(t.Context(), strconv.Itoa(i), large)
		}
		if m.bytes != memoryBytes || m.records.Len() != 32 || m.get("99") == nil {
			t.Errorf("holds %d bytes in %d records", m.bytes, m.records.Len())
		}
		for i := range memoryRecords + 10 {
			m.put("small"+strconv.Itoa(i), large[:1])
		}
		if m.bytes != memoryRecords {
			t.Errorf("holds %d bytes", m.bytes)
		}
		if time.Sleep(memoryTTL); m.get("small50000") != nil {
			t.Error("a record outlived its time")
		}
	})
}
