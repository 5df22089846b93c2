"""What a launch says, as far as we use it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from grader.web.lti.platforms import is_secure

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_ENDPOINT = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_CHOOSERS = {
    f"{_MEMBER}#ContentDeveloper",
    "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator",
    "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator",
    "http://purl.imsglobal.org/vocab/lis/v2/system/person#SysAdmin",
}

_Id = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,255}\Z")]


class _Identified(Struct):
    id: _Id


class _Course(Struct):
    id: _Id
    title: str | None = None


class _Gradebook(Struct):
    scope: list[str] = []
    lineitem: str | None = None


class DeepLinkSettings(Struct):
    deep_link_return_url: str
    data: object = None


class Launch(Struct, kw_only=True):
    user: _Id = field(name="sub")
    name: str | None = None
    nonce: str
    authorized_party: str | None = field(name="azp", default=None)
    version: Literal["1.3.0"] = field(name=LTI + "version")
    type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(
        name=LTI + "message_type"
    )
    deployment: _Id = field(name=LTI + "deployment_id")
    roles: set[str] = field(name=LTI + "roles")
    course: _Course | None = field(name=LTI + "context", default=None)
    link: _Identified | None = field(name=LTI + "resource_link", default=None)
    custom: dict[str, object] | None = field(name=LTI + "custom", default=None)
    gradebook: _Gradebook | None = field(name=_ENDPOINT, default=None)
    deep_linking: DeepLinkSettings | None = field(
        name=DEEP_LINKING + "deep_linking_settings", default=None
    )

    @property
    def is_staff(self) -> bool:
        """Whether they teach this course. A role at the institution does not count."""
        if self.roles & {f"{_MEMBER}#Instructor", f"{_MEMBER}#Administrator"}:
            return True
        # Open edX also calls a student who moderates a forum an assistant.
        is_assistant = f"{_MEMBER}/Instructor#TeachingAssistant" in self.roles
        return is_assistant and f"{_MEMBER}#Learner" not in self.roles

    @property
    def may_choose_a_lab(self) -> bool:
        """Designers and administrators may too, since choosing shows them nobody's work."""
        return self.is_staff or bool(self.roles & _CHOOSERS)

    @property
    def line_item(self) -> str:
        """The gradebook's column, if we may write to it."""
        if not (self.gradebook and SCORE_SCOPE in self.gradebook.scope):
            return ""
        url = self.gradebook.lineitem or ""
        return url if is_secure(url) else ""
