//! With a real editor.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{RELEASE, repository};
use crate::program::{PROGRAM, project};

/// Waits for the finding, takes its first fix, waits for it to go, and saves.
const SCRIPT: &str = "
local function await(count)
  local holds = function() return #vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }) == count end
  if not vim.wait(120000, holds) then error('waited in vain for ' .. count .. ' findings') end
end
vim.cmd('filetype on')
vim.cmd.edit('apps/shop.yaml')
await(1)
vim.diagnostic.jump({ count = 1 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await(0)
vim.cmd.write()
";

#[test]
#[ignore = "needs Neovim, at $NVIM_PROGRAM"]
fn neovim_with_the_documented_set_up_fixes_a_helm_release() {
    let sandbox = repository();
    sandbox.write("apps/shop.yaml", RELEASE.replace("fromName", "from_name"));
    let manual = fs::read_to_string(project("docs/editors.md")).unwrap();
    let set_up = manual.split("```lua\n").nth(1).and_then(|it| it.split("```").next()).unwrap();
    sandbox.write(".nvim/script.lua", format!("{set_up}{SCRIPT}"));
    let output =
        Command::new(std::env::var_os("NVIM_PROGRAM").expect("`source .ci/install` sets it"))
            .args(["--clean", "-n", "--headless", "-l", ".nvim/script.lua"])
            .current_dir(sandbox.path(""))
            .envs([
                ("PATH", Path::new(PROGRAM).parent().unwrap()),
                ("HOME", &sandbox.path(".nvim")),
            ])
            .env("HELMLOUPE_OFFLINE", "1")
            .stdin(Stdio::null())
            .output()
            .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fs::read_to_string(sandbox.path("apps/shop.yaml")).unwrap(), RELEASE);
}
