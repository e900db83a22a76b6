package db

type Row struct {
	ID int `json:"id"` // The ticket's number.
}
