"""The check of ptxas's report must fail on a spill, and on a report that it cannot read."""

from test_checks import complaints

KERNELS = ("closest_in_voxels", "closest_in_bvh", "any_in_voxels", "any_in_bvh", "shade_paths")


def test_spills(tmp_path):
    def check(spilling, kernels=KERNELS):
        (device / "kernels.fatbin.log").write_text(
            "".join(
                f"ptxas info : Compiling entry function '{kernel}' for '{code}'\n 512 bytes stack frame, "
                f"0 bytes spill stores, {8 if (kernel, code) == spilling else 0} bytes spill loads\n"
                for code in ("sm_75", "sm_90")
                for kernel in kernels
            )
        )
        return complaints("check_spills.py", tmp_path)

    device = tmp_path / "src/device"
    assert "no such folder" in complaints("check_spills.py", tmp_path)
    device.mkdir(parents=True)
    assert complaints("check_spills.py", tmp_path) == ""
    (device / "kernels.fatbin").touch()
    assert check(("shade_paths", "sm_75")) == ""
    assert check(("any_in_bvh", "sm_90")) == "any_in_bvh spills 8 bytes on sm_90\n"
    assert "closest_in_voxels is not in the report" in check(None, KERNELS[1:])
    assert "is not in the report" in check(None, ())


def test_spills_of_passes(tmp_path):
    def entry(kernel, spilled):
        return f"Compiling entry function '{kernel}' for 'sm_75'\n {spilled} bytes spill stores\n"

    folder = tmp_path / "src/device/voxlume_device_passes"
    folder.mkdir(parents=True)
    (folder.parent / "kernels.fatbin").touch()
    (folder.parent / "kernels.fatbin.log").write_text("".join(entry(kernel, 0) for kernel in KERNELS))
    (folder / "lens.fatbin.log").write_text(entry("pass_halve", 0) + entry("pass_tint", 4))
    assert complaints("check_spills.py", tmp_path) == "pass_tint spills 4 bytes on sm_75\n"
    (folder / "lens.fatbin.log").write_text("")
    assert "reports no pass" in complaints("check_spills.py", tmp_path)
