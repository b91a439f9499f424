#!/usr/bin/env bash
# A tour of Atoll, on a daemon of its own. Each step checks its own effect.
# Usage: examples/demo.sh [BUILD_FOLDER]
set -euo pipefail
export LC_NUMERIC=C

examples=$(cd "$(dirname "$0")" && pwd)
build=${1:-$examples/../build}
for program in atolld atollctl examples/reader; do
    [[ -x $build/$program ]] || { echo "demo: there is no $build/$program; run make first" >&2 && exit 1; }
done
build=$(cd "$build" && pwd)
cd "$examples/.."
PATH=$build:$PATH

bold='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} && ${TERM:-dumb} != dumb ]]; then bold=$'\e[1m' plain=$'\e[0m'; fi

folder=$(mktemp -d -t atoll-demo.XXXXXX)
export ATOLL_SOCKET=$folder/atoll.sock
daemon='' readers=()

clean_up() {
    local status=$?
    trap '' INT TERM HUP PIPE
    set +e
    ((${#readers[@]} == 0)) || kill "${readers[@]}" 2>/dev/null
    wait
    if ! atollctl stop --timeout 5 >/dev/null 2>&1 && [[ $daemon ]]; then kill -KILL "$daemon" 2>/dev/null; fi
    if ((status > 0 && status < 128)); then
        echo "The demo FAILED. The daemon's log:" >&2
        cat "$ATOLL_SOCKET.log" >&2
    fi
    rm -rf "$folder"
    exit "$status"
}
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

say() { printf '\n%s%s%s\n' "$bold" "$*" "$plain"; }

run() {
    echo "\$ atollctl $*"
    atollctl "$@" | sed 's/^./  &/'
}

fail() {
    echo "demo: $*" >&2
    exit 1
}

# Runs a command until it succeeds, since a busy machine can make a world's clock late.
await() {
    local complaint=$1 deadline=$((SECONDS + 30))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "$complaint"
        sleep 0.05
    done
}

# Whether a body's position meets a condition on x, y and z.
is_at() { atollctl get "$1" position | awk "{ x = \$1; y = \$2; z = \$3; exit !($2) }"; }

say "Start a daemon, and load a yard with a crate, a ball on a shelf, some bricks and a gate."
# An interruption waits until the daemon can be stopped.
started=$(trap '' INT TERM HUP && atollctl start)
daemon=$(sed -n 's/.*, pid \([0-9]*\),.*/\1/p' <<<"$started")
printf '$ atollctl start\n  %s\n' "${started%%$'\n'*}"
run load examples/yard.json
run ls

say "Attach two readers. Each is a process that follows the frames in shared memory."
echo "\$ examples/reader >reader.txt &"
"$build/examples/reader" >"$folder/reader.txt" &
readers+=($!)
echo "\$ atollctl watch --json --every-frame >frames.json &"
atollctl watch --json --every-frame >"$folder/frames.json" &
readers+=($!)
await "the first reader saw no frame" test -s "$folder/reader.txt"
await "the second reader saw no frame" test -s "$folder/frames.json"

say "An impulse: the crate flies up and to the right, and lands."
run impulse crate 20 50 0
run watch crate --rate 4 --seconds 1.6
await "the crate did not land to the right" is_at crate 'x > 1.5 && y > 0.4 && y < 0.8'

say "A teleport: it is somewhere else at once, and falls from there."
run teleport crate -8 3 6
run watch crate --rate 4 --seconds 1.1
await "the crate did not land where it was sent" is_at crate 'x < -7.9 && z > 5.9 && y > 0.4 && y < 0.6'

say "A layer edit: toys no longer collide with shelves, so the sleeping ball wakes and drops through."
is_at ball 'y > 3.2' || fail "the ball had left its shelf already"
run layer toys shelves off
run watch ball --rate 4 --seconds 1.1
await "the ball did not drop through its shelf" is_at ball 'y > 0.2 && y < 2'

say "A ragdoll toggle: Bob holds his pose until he is switched on, and nudged."
run spawn ragdoll bob 4 0 4
is_at bob.head 'y > 1.4' || fail "the ragdoll did not stand"
run ragdoll bob on
run impulse bob.head 0 0 10
run watch bob.head --rate 4 --seconds 1.6
await "the ragdoll did not fall" is_at bob.head 'y > 0 && y < 0.6'

say "Cosmetic debris: of two more yards, paused, one gets a cosmetic world that rains chips on it."
for world in messy clean; do
    run world create $world --paused
    run --world $world load examples/yard.json
done
run world create debris --kind cosmetic --parent messy
run --world debris spawn box chip 0 3 -4 --size 0.2 0.2 0.2 --count 125
for world in messy clean; do run --world $world step 180; done

say "The chips have landed on their parent's ground and bricks."
run --world debris ls chip.1 chip.25 chip.125
atollctl --world debris frame | awk 'NR > 2 && $3 > 0.05 && $3 < 2 { landed++ } END { exit landed != 125 }' ||
    fail "the debris did not land"

say "And the parent never felt them."
for world in messy clean; do run --world $world hash; done
[[ $(atollctl --world messy hash) == "$(atollctl --world clean hash)" ]] || fail "the debris changed its parent"
echo "The hashes are equal."

say "A quarry: two barrels roll down a heightfield. Sand stops one, and the other finds a hole, a sensor and a pool."
run world create quarry --paused
run --world quarry load examples/quarry.json
run --world quarry step 460
run --world quarry support barrel.1
run --world quarry events barrel.2
run --world quarry ray 9 5 5 0 -1 0
[[ $(atollctl --world quarry support barrel.1) == *sand* ]] || fail "the first barrel is not on the sand"
[[ $(atollctl --world quarry sensed pool) == *barrel.2* ]] || fail "the second barrel is not in the pool"

say "Meanwhile the main world ran on, and both readers followed it."
for reader in "${readers[@]}"; do kill -0 "$reader" || fail "a reader ended early"; done
run status
echo "examples/reader saw $(wc -l <"$folder/reader.txt") frames, and atollctl watch $(wc -l <"$folder/frames.json")."
kill "${readers[@]}"
wait
readers=()

# With nobody at a terminal to close the window, it closes by itself.
show_window() {
    local limit=10
    if [[ -t 0 && -t 1 ]]; then limit=0; fi
    [[ ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]] || return 1
    echo '$ atoll-view --world island'
    echo "  Drag things with the mouse. T throws a ball, H lists the keys, and Esc ends the demo."
    (sleep 2 && atollctl --world island resume >/dev/null) &
    timeout --foreground --preserve-status $limit atoll-view --world island
}

save_picture() {
    local picture
    picture=$(realpath --relative-base=. "$build/demo.png")
    wait
    run --world island pause
    run --world island step 46
    echo "\$ atoll-view --world island --screenshot $picture"
    atoll-view --world island --screenshot "$picture" || fail "no picture was saved"
    echo "There is no display, so the picture is in $picture."
}

if [[ -x $build/atoll-view ]]; then
    say "And to look at: a wrecking ball on an island."
    run world create island --paused
    run --world island load examples/island.json
    show_window || save_picture
    wait
else
    say "The viewer was not built. It needs GLFW and libepoxy: ./setup.sh install view"
fi
run stop
daemon=''

say "To try it yourself, run $(realpath --relative-base=. "$build")/atollctl help."
