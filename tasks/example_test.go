package tasks_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/puzzleq/puzzleq/tasks"
)

func ExampleResult_UnmarshalJSON() {
	// This is the value of the Redis key puzzleq:result:nightly:5.
	value := `{"id":"nightly:5","kind":"marble","status":"solved","moves":5,"path":"DLDRU","source":"levels.txt:1"}`

	var result tasks.Result
	if err := json.Unmarshal([]byte(value), &result); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.ID, result.KindName(), result.Status, result.Path, result.File)
	// Output: nightly:5 marble solved DLDRU levels.txt
}
