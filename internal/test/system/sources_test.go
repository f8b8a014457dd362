//go:build linux

package system

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// useMinIO makes the lab's intent a copy of its state in a real MinIO, and returns what breaks that.
func useMinIO(l *lab) (fail func(fault string)) {
	t, address := l.t, newAddress()
	minio := newProcess(t, "minio", testenv.Program(t, "minio"), "server", "--address", address, "--certs-dir", l.path("certs"), l.path("minio"))
	run := func(secret string) {
		env := []string{"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_ROOT_USER=" + username, "MINIO_ROOT_PASSWORD=" + secret}
		if !slices.Equal(env, minio.env) {
			minio.kill()
		}
		minio.env = env
		minio.start()
	}
	run(password)
	client := s3.New(s3.Options{
		BaseEndpoint: aws.String("http://" + address), UsePathStyle: true, Region: "us-east-1", RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(username, password, ""),
	})
	bucket, key := aws.String("states"), aws.String("core.tfstate")
	await(t, func() error {
		_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: bucket})
		return err
	})
	put := func(text string) {
		await(t, func() error {
			_, err := client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: key, Body: strings.NewReader(text)})
			return err
		})
	}
	l.intents = fmt.Sprintf("- {name: core, source: s3://states/core.tfstate, s3: {endpoint: 'http://%s', region: us-east-1, access_key: %s, secret_key: %s}}\n",
		address, username, password)

	return func(fault string) {
		switch fault {
		case "denied":
			run("CANARY-another")
			return
		case "unreachable":
			minio.kill()
			return
		}
		run(password)
		switch fault {
		case "absent":
			await(t, func() error {
				_, err := client.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: bucket, Key: key})
				return err
			})
		case "empty":
			put("")
		case "truncated":
			put(l.state.text[:len(l.state.text)/2])
		default:
			put(l.state.text)
		}
	}
}

func TestAStateThatCannotBeReadChangesNoFinding(t *testing.T) {
	t.Parallel()
	for name, use := range map[string]func(*lab) func(string){
		"http": func(l *lab) func(string) { return l.state.fail },
		"s3":   useMinIO,
	} {
		t.Run(name, func(t *testing.T) {
			const up = `netdrift_intent_up{intent="core"}`
			l := newLab(t, 1)
			fail := use(l)
			fail("")
			d := l.startAlone()
			l.driftEverywhere()

			messages := map[string]bool{}
			for _, fault := range stateFaults {
				fail(fault)
				message := l.awaitEvent(pb.TypeIntentUnknown, fault).Message
				t.Log(message)
				if messages[message] {
					t.Errorf("that is no message of its own for %q", fault)
				}
				messages[message] = true
				d.awaitMetric(up, 0)
				l.expectNothing()
			}

			d.kill()
			d.start()
			l.awaitWatched()
			l.expectNothing()
			l.routers[0].describe(1, "more")
			l.expect("opened r0 changed first>more device open")
			d.awaitMetric(up, 0)

			fail("")
			d.awaitMetric(up, 1)
			l.expectNothing()
			l.awaitAgreement()
		})
	}
}
