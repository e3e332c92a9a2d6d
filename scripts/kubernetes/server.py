"""Asks a real API server on this machine what it makes of an object, as Helm 4 would apply it."""

import http.client
import json
import ssl
import subprocess
import time
import urllib.parse
from pathlib import Path
from typing import Any

DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def objects_in(kubectl: str, file: Path) -> list[Any]:
    """The objects in a YAML file, as Kubernetes reads them."""
    command = [kubectl, "patch", "--local", "--type=merge", "--patch={}", "-ojson", "-f", str(file)]
    text = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    objects, at = [], 0
    while at < len(text):
        found, end = json.JSONDecoder().raw_decode(text, at)
        objects.append(found)
        at = end + 1
    return objects


class Server:
    def __init__(self, kubectl: str, kubeconfig: Path) -> None:
        command = [kubectl, "config", "view", "--raw", "-ojson", f"--kubeconfig={kubeconfig}"]
        settings = json.loads(subprocess.check_output(command))
        cluster = settings["clusters"][0]["cluster"]
        address = urllib.parse.urlsplit(cluster["server"])
        if address.hostname != "127.0.0.1":
            raise SystemExit(
                "this installs definitions, so the server must be your own on loopback"
            )
        trust = ssl.create_default_context(cafile=cluster["certificate-authority"])
        self.connection = http.client.HTTPSConnection(address.netloc, context=trust)
        self.token = settings["users"][0]["user"]["token"]
        self.resources: dict[str, dict[str, Any]] = {}

    def ask(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        content = "application/apply-patch+yaml" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content}
        self.connection.request(method, path, body and json.dumps(body), headers)
        response = self.connection.getresponse()
        text = response.read()
        return response.status, json.loads(text) if text.startswith(b"{") else {}

    def version(self) -> str:
        return str(self.ask("GET", "/version")[1]["gitVersion"]).lstrip("v")

    def install(self, definitions: list[Any]) -> list[Any]:
        """Adds those that it lacks, and returns all that it then has."""
        for definition in definitions:
            spec = {key: it for key, it in definition["spec"].items() if key != "conversion"}
            self.ask("POST", DEFINITIONS, {**definition, "spec": spec})
        time.sleep(3)
        kind = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        return [kind | it for it in self.ask("GET", DEFINITIONS)[1]["items"]]

    def collection(self, api_version: Any, kind: Any) -> str | None:
        if not isinstance(api_version, str) or not api_version:
            return None
        root = urllib.parse.quote(
            f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        )
        if root not in self.resources:
            listed = self.ask("GET", root)[1]
            is_it = listed.get("groupVersion") == api_version
            found = listed.get("resources", []) if is_it else []
            self.resources[root] = {it["kind"]: it for it in found if "/" not in it["name"]}
        if not (resource := self.resources[root].get(str(kind))):
            return None
        return f"{root}{'/namespaces/default' if resource['namespaced'] else ''}/{resource['name']}"

    def refusal(self, manifest: Any) -> str | None:
        """Why a dry run of server-side apply fails, if it does. Nothing is stored."""
        collection = self.collection(manifest.get("apiVersion"), manifest.get("kind"))
        metadata = manifest.get("metadata")
        name = metadata.get("name") if isinstance(metadata, dict) else None
        if not collection or not isinstance(name, str) or not name:
            return "no such kind, or no name"
        query = "dryRun=All&fieldManager=helm&fieldValidation=Strict&force=true"
        path = f"{collection}/{urllib.parse.quote(name, safe='')}?{query}"
        status, answer = self.ask("PATCH", path, manifest)
        return None if status in (200, 201) else str(answer.get("message", status))
