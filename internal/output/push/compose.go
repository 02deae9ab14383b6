package push

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// request is one HTTP request, ready to be tried any number of times.
type request struct {
	method string
	url    string
	header http.Header
	body   []byte
	handling
}

// handling says how a request is to be made, and its reply read.
type handling struct {
	unverified    bool // the URL switched the check of certificates off
	refusesInBody bool // a refusal comes as status 200 with "ok": false
}

func parse(rawURL string) (*url.URL, service, error) {
	u, err := url.Parse(fromPasted(strings.TrimSpace(rawURL)))
	if err != nil {
		const problem = "not a URL: remove spaces, and percent-encode special characters in passwords and tokens"
		return nil, service{}, errors.New(problem)
	}
	to, known := services[u.Scheme]
	if !known {
		const problem = "unknown kind of URL: it must begin with one of %s (put generic+ before a webhook's address)"
		schemes := slices.Sorted(maps.Keys(services))
		return nil, service{}, fmt.Errorf(problem, strings.Join(schemes, ", "))
	}
	return u, to, nil
}

// compose writes the requests for m with shoutrrr's help, but does not let it send them. Its own
// sending cannot be cancelled, has no timeout for webhooks or Telegram, takes
// an unreachable Telegram for success, and quotes tokens in its errors.
func compose(rawURL string, m Message) ([]request, error) {
	u, to, err := parse(rawURL)
	if err != nil {
		return nil, err
	}
	m = m.plain()
	if m.Body == "" {
		return nil, errors.New("the message is empty")
	}
	r := &recorder{url: u}
	err = to.write(r, m)
	switch {
	case len(r.requests) > 0: // any error is about the made-up reply
		return r.requests, nil
	case errors.As(err, new(advice)):
		return nil, err
	}
	return nil, fmt.Errorf("the %s URL has a missing or wrong part or option: write it as %s", u.Scheme, to.form)
}

// recorder is a transport that keeps requests instead of sending them.
type recorder struct {
	url *url.URL
	// fields are added to a JSON body, for switches that shoutrrr lacks.
	fields map[string]any
	handling
	requests []request
}

// client is for the services that let their client be replaced.
func (r *recorder) client() *http.Client { return &http.Client{Transport: r} }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := r.record(req); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"ok":true}`))}, nil
}

func (r *recorder) record(req *http.Request) error {
	isWeb := req.URL.Scheme == "http" || req.URL.Scheme == "https"
	if !isWeb || req.URL.Hostname() == "" {
		return errors.New("no server")
	}
	var body []byte
	var err error
	if req.Body != nil {
		body, err = io.ReadAll(req.Body)
	}
	if err == nil && r.fields != nil {
		body, err = addFields(body, r.fields)
	}
	if err != nil {
		return err
	}
	r.requests = append(r.requests, request{req.Method, req.URL.String(), req.Header.Clone(), body, r.handling})
	return nil
}

// postJSON records a request for a service that shoutrrr would send only through the program's default client.
func (r *recorder) postJSON(address string, header http.Header, payload any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	req, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	maps.Copy(req.Header, header)
	return r.record(req)
}

func addFields(body []byte, fields map[string]any) ([]byte, error) {
	object := map[string]any{}
	if err := json.Unmarshal(body, &object); err != nil {
		return nil, err
	}
	maps.Copy(object, fields)
	return json.Marshal(object)
}
