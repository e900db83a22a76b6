package idempotency

import (
	"slices"
	"time"
)

// A pool shares a capacity among callers. When it is overfull, whoever holds more than a fair
// share gives up their oldest ticket, so that one caller cannot flush the others. If no one
// does, the oldest ticket of all goes.
type pool struct {
	capacity int
	all      queue
	groups   [len(holders{})]struct {
		queues map[uint64]*queue // by holder
		greedy []*queue          // those that hold more than a fair share
	}
}

// A ticket is an entry's hold on a part of a pool.
type ticket struct {
	entry *entry
	cost  int
	// links has the ticket's place in the queue of each holder, and then in pool.all.
	links [len(holders{}) + 1]struct{ older, newer *ticket }
}

func newPool(capacity int) *pool {
	p := &pool{capacity: capacity, all: queue{link: len(holders{})}}
	for i := range p.groups {
		p.groups[i].queues = map[uint64]*queue{}
	}
	return p
}

func (p *pool) fairShare() int { return p.capacity / 16 }

// overfull returns the queue whose oldest ticket has to go, or nil if everything fits.
func (p *pool) overfull() *queue {
	if p.all.cost <= p.capacity {
		return nil
	}
	for i := range p.groups {
		if greedy := p.groups[i].greedy; len(greedy) > 0 {
			return slices.MaxFunc(greedy, func(a, b *queue) int { return a.cost - b.cost })
		}
	}
	return &p.all
}

func (p *pool) add(t *ticket) {
	p.all.push(t)
	for i, holder := range t.entry.holders {
		group := &p.groups[i]
		q := group.queues[holder]
		if q == nil {
			q = &queue{link: i}
			group.queues[holder] = q
		}
		q.push(t)
		if q.cost > p.fairShare() && !slices.Contains(group.greedy, q) {
			group.greedy = append(group.greedy, q)
		}
	}
}

func (p *pool) remove(t *ticket) {
	p.all.remove(t)
	for i, holder := range t.entry.holders {
		group := &p.groups[i]
		q := group.queues[holder]
		q.remove(t)
		if q.cost <= p.fairShare() {
			group.greedy = slices.DeleteFunc(group.greedy, func(other *queue) bool { return other == q })
		}
		if q.oldest == nil {
			delete(group.queues, holder)
		}
	}
}

// A queue lists tickets by age. The links are in the tickets, so that one ticket can be in
// several queues with no further allocation.
type queue struct {
	oldest, newest *ticket
	cost           int
	link           int // which of a ticket's links this queue uses
	// completeSince is when the last entry was saved that the queue has had to give up.
	completeSince time.Time
}

func (q *queue) push(t *ticket) {
	t.links[q.link].older = q.newest
	if q.newest == nil {
		q.oldest = t
	} else {
		q.newest.links[q.link].newer = t
	}
	q.newest = t
	q.cost += t.cost
}

func (q *queue) remove(t *ticket) {
	older, newer := t.links[q.link].older, t.links[q.link].newer
	if older == nil {
		q.oldest = newer
	} else {
		older.links[q.link].newer = newer
	}
	if newer == nil {
		q.newest = older
	} else {
		newer.links[q.link].older = older
	}
	q.cost -= t.cost
}
