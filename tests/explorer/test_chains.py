def test_a_chain_has_its_counts_and_a_link_to_each_edge(client, api, weather):
    found = api("weather/chains", cause="Rains", effect="damage")["results"]
    assert [(chain["terms"], chain["counts"]) for chain in found] == [
        (["rain", "flood", "damage"], [6, 3])
    ]
    page = client.get("/explore/weather/chains/?cause=storm&effect=mud").text
    for link in ("storm/flood", "flood/rain", "rain/mud"):
        assert f"/explore/weather/edges/{link}/" in page


def test_a_floor_that_leaves_no_chain_can_be_dropped(client, weather):
    page = client.get("/explore/weather/chains/?cause=storm&effect=mud&min_count=2").text
    assert "No path" in page
    assert "?cause=storm&amp;effect=mud&amp;min_count=1" in page
