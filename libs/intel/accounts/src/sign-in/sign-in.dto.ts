import { Input, text } from '@trisage/server/http';
import { emailAddress, givenPassword, newPassword } from '@trisage/server/sessions';

export class EmailRequest {
  @Input(emailAddress, { required: true }) email!: string;
}

export class SignUpRequest extends EmailRequest {
  @Input(newPassword, { required: true }) password!: string;
}

export class SignInRequest extends EmailRequest {
  @Input(givenPassword, { required: true }) password!: string;
}

export class TokenQuery {
  @Input(text(100), { required: true, description: 'From the link in the message.' }) token!: string;
}

export class ResetRequest extends TokenQuery {
  @Input(newPassword, { required: true }) password!: string;
}
