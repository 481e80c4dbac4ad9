package qdranttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"sync"
)

type object = map[string]any

// request has the fields of every request that the fake answers.
type request struct {
	Vectors struct {
		Size     int
		Distance string
	}
	Points []struct {
		ID     string
		Vector []float32
	}
	IDs        []string
	WithVector bool `json:"with_vector"`
	Query      []float32
	Limit      int
	Filter     struct {
		Must []struct {
			HasID []string `json:"has_id"`
		}
	}
}

type collection struct {
	size     int
	distance string
	points   map[string][]float32
}

type fake struct {
	key         string
	mu          sync.Mutex
	collections map[string]*collection
}

// operation gives a status with its result, or with the words of an error.
type operation func(name string, r request) (int, any)

func newFake(key string) http.Handler {
	f := &fake{key: key, collections: map[string]*collection{}}
	mux := http.NewServeMux()
	mux.Handle("PUT /collections/{name}", f.serve(f.create))
	mux.Handle("GET /collections/{name}", f.serve(f.on((*collection).describe)))
	mux.Handle("PUT /collections/{name}/points", f.serve(f.on((*collection).upsert)))
	mux.Handle("POST /collections/{name}/points", f.serve(f.on((*collection).retrieve)))
	mux.Handle("POST /collections/{name}/points/query", f.serve(f.on((*collection).query)))
	return mux
}

func (f *fake) serve(do operation) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		var body request
		var status int
		var result any
		if r.Header.Get("Api-Key") != f.key {
			status, result = http.StatusUnauthorized, "Invalid API key or JWT"
		} else if err := json.NewDecoder(r.Body).Decode(&body); err != nil && r.Method != http.MethodGet {
			status, result = http.StatusBadRequest, "Format error in JSON body: "+err.Error()
		} else {
			status, result = do(r.PathValue("name"), body)
		}
		reply := object{"status": "ok", "time": 0, "result": result}
		if status != http.StatusOK {
			reply = object{"status": object{"error": result}, "time": 0}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (f *fake) on(do func(*collection, request) (int, any)) operation {
	return func(name string, r request) (int, any) {
		if f.collections[name] == nil {
			return http.StatusNotFound, "Not found: Collection `" + name + "` doesn't exist!"
		}
		return do(f.collections[name], r)
	}
}

func (f *fake) create(name string, r request) (int, any) {
	if f.collections[name] != nil {
		return http.StatusConflict, "Wrong input: Collection `" + name + "` already exists!"
	}
	f.collections[name] = &collection{r.Vectors.Size, r.Vectors.Distance, map[string][]float32{}}
	return http.StatusOK, true
}

func (c *collection) describe(request) (int, any) {
	return http.StatusOK, object{
		"status": "green", "optimizer_status": "ok", "segments_count": 1, "points_count": len(c.points), "payload_schema": object{},
		"config": object{
			"params":           object{"vectors": object{"size": c.size, "distance": c.distance}},
			"hnsw_config":      object{"m": 16, "ef_construct": 100, "full_scan_threshold": 10000},
			"optimizer_config": object{"default_segment_number": 0, "flush_interval_sec": 5},
		},
	}
}

func (c *collection) wrongSize(vector []float32) (int, any) {
	return http.StatusBadRequest, fmt.Sprintf("Wrong input: Vector dimension error: expected dim: %d, got %d", c.size, len(vector))
}

func (c *collection) upsert(r request) (int, any) {
	for _, point := range r.Points {
		if len(point.Vector) != c.size {
			return c.wrongSize(point.Vector)
		}
		c.points[point.ID] = normalized(point.Vector)
	}
	return http.StatusOK, object{"operation_id": 0, "status": "completed"}
}

// retrieve answers backwards, since Qdrant promises no order.
func (c *collection) retrieve(r request) (int, any) {
	records := []object{}
	for _, id := range slices.Backward(r.IDs) {
		if vector, ok := c.points[id]; ok && r.WithVector {
			records = append(records, object{"id": id, "vector": vector})
		} else if ok {
			records = append(records, object{"id": id})
		}
	}
	return http.StatusOK, records
}

func (c *collection) query(r request) (int, any) {
	if len(r.Query) != c.size {
		return c.wrongSize(r.Query)
	}
	candidates := maps.Clone(c.points)
	for _, condition := range r.Filter.Must {
		slices.Sort(condition.HasID)
		maps.DeleteFunc(candidates, func(id string, _ []float32) bool {
			_, found := slices.BinarySearch(condition.HasID, id)
			return !found
		})
	}
	query, points := normalized(r.Query), []object{}
	for _, id := range slices.Sorted(maps.Keys(candidates)) {
		points = append(points, object{"id": id, "version": 0, "score": dot(query, candidates[id])})
	}
	slices.SortStableFunc(points, func(a, b object) int { return cmp.Compare(b["score"].(float32), a["score"].(float32)) })
	return http.StatusOK, object{"points": points[:min(len(points), cmp.Or(r.Limit, 10))]}
}

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func normalized(vector []float32) []float32 {
	length := cmp.Or(float32(math.Sqrt(float64(dot(vector, vector)))), 1)
	for i := range vector {
		vector[i] /= length
	}
	return vector
}
