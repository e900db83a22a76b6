package main

import (
	"context"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// Say who is signed in, their role, and who the workspace's members are. Gives the IDs to assign tasks to.
type GetTeam struct {
	webmcp.Tool `name:"get_team" scope:"workspace" hints:"readonly,untrusted"`
	Paging
}

type Team struct {
	Workspace string             `json:"workspace"`
	SignedIn  store.Member       `json:"signedIn"`
	Members   Page[store.Member] `json:"members"`
}

func getTeam(ctx context.Context, in GetTeam) (Team, error) {
	b := board(ctx)
	members, err := b.Members(ctx)
	return Team{b.Name, store.Member{ID: b.User.ID, Name: b.User.Name, Role: b.Role}, pageOf(members, in.Paging)}, err
}

// List who changed what in the workspace, newest first.
type ListActivity struct {
	webmcp.Tool `name:"list_activity" scope:"overview" hints:"readonly,untrusted"`
	Paging
}

func listActivity(ctx context.Context, in ListActivity) (Page[store.Activity], error) {
	lines, err := board(ctx).Activity(ctx)
	return pageOf(lines, in.Paging), err
}

// Search this workspace's goals, milestones, tasks, documents and comments. Gives their IDs.
type SearchWorkspace struct {
	webmcp.Tool `name:"search_workspace" scope:"workspace" hints:"readonly,untrusted"`

	// A few words, or their beginnings; there are no operators.
	Query string `json:"query" jsonschema:"minLength=1,maxLength=200"`
	Paging
}

type Found struct {
	advisor.Making
	Page[advisor.Hit]
}

func (h advised) searchWorkspace(ctx context.Context, in SearchWorkspace) (Found, error) {
	hits, making, err := h.advisor.Search(ctx, board(ctx), in.Query)
	return Found{making, pageOf(hits, in.Paging)}, err
}

// Sum up the team's tasks: completed in the last week, in flight, and blocked.
type GetStandupDigest struct {
	webmcp.Tool `name:"get_standup_digest" scope:"workspace" hints:"readonly,untrusted"`
}

func (h advised) getStandupDigest(ctx context.Context, _ GetStandupDigest) (advisor.Digest, error) {
	return h.advisor.Digest(ctx, board(ctx))
}

// Sum up the health of the workspace's goals, with risks and recommendations.
type GetExecutiveSummary struct {
	webmcp.Tool `name:"get_executive_summary" scope:"workspace" hints:"readonly,untrusted"`
}

func (h advised) getExecutiveSummary(ctx context.Context, _ GetExecutiveSummary) (advisor.Summary, error) {
	return h.advisor.Summary(ctx, board(ctx))
}
