// A MessagePack-RPC client that knows nothing of Atoll.
#include "tests/ctl/fixture.h"

TEST(pynvim_drives_the_daemon) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("$(sh '" SOURCE_DIR "/setup.sh' python_with pynvim) -W ignore '" SOURCE_DIR
                "/tests/ctl/stock_client.py'",
                "done");
    daemon_stop(&daemon);
}
